classloading_sources = files(
)
classloading_library = static_library('classloading', classloading_sources, dependencies: base, implicit_include_directories: false)
