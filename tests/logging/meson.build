logging_tests = executable(
  'logging_tests',
  files('test_config.c', 'test_output.c', 'test_phases.c', 'test_stream.c'),
  idle_host,
  link_with: [logging_library, support_library],
  dependencies: [base, criterion],
)
test('logging', logging_tests, timeout: 120)
