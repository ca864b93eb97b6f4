executable(
  'collector-alone',
  'collector_alone.c',
  link_with: [gc_library, logging_library, support_library],
  dependencies: base,
  implicit_include_directories: false,
)
