codecache_sources = files(
)
codecache_library = static_library('codecache', codecache_sources, dependencies: base, implicit_include_directories: false)
