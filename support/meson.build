support_sources = files(
)
support_library = static_library('support', support_sources, dependencies: base, implicit_include_directories: false)
