logging_sources = files(
)
logging_library = static_library('logging', logging_sources, dependencies: base, implicit_include_directories: false)
