gc_sources = files(
)
gc_library = static_library('gc', gc_sources, dependencies: base, implicit_include_directories: false)
