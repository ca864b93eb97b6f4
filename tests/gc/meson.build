gc_test_host = static_library(
  'gc-test-host',
  files('host.c', 'scenarios.c'),
  racing_tools,
  recording_tools,
  dependencies: base,
  implicit_include_directories: false,
)
gc_test_libraries = [gc_library, logging_library, support_library]

test(
  'gc',
  executable(
    'gc-tests',
    files(
      'evacuate/test_evacuation.c',
      'evacuate/test_selection.c',
      'control/test_exhaustion.c',
      'mark/test_frozen_slots.c',
      'mark/test_handle_areas.c',
      'test_generations.c',
      'test_interleavings.c',
      'mark/test_marking.c',
      'heap/test_medium_objects.c',
      'heap/test_publication.c',
      'test_races.c',
      'mark/test_references.c',
    ),
    link_whole: gc_test_host,
    link_with: gc_test_libraries,
    dependencies: [base, criterion],
    implicit_include_directories: false,
  ),
  timeout: 600,
)

executable(
  'gc-soak',
  'soak.c',
  link_whole: gc_test_host,
  link_with: gc_test_libraries,
  dependencies: base,
  implicit_include_directories: false,
)
