gc_test_host = static_library(
  'gc-test-host',
  files('host.c', 'scenarios.c'),
  racing_tools,
  dependencies: base,
  implicit_include_directories: false,
)
gc_test_libraries = [gc_library, logging_library, support_library]

test(
  'gc',
  executable(
    'gc-tests',
    files(
      'test_evacuation.c',
      'test_exhaustion.c',
      'test_frozen_slots.c',
      'test_handle_areas.c',
      'test_interleavings.c',
      'test_marking.c',
      'test_publication.c',
      'test_races.c',
      'test_references.c',
    ),
    link_whole: gc_test_host,
    link_with: gc_test_libraries,
    dependencies: [base, criterion],
    implicit_include_directories: false,
  ),
  timeout: 300,
)

executable(
  'gc-soak',
  'soak.c',
  link_whole: gc_test_host,
  link_with: gc_test_libraries,
  dependencies: base,
  implicit_include_directories: false,
)
