
# On its own, since it is the host of support/.
test(
  'mutator',
  executable(
    'mutator-tests',
    'test_mutator.c',
    link_with: support_library,
    dependencies: [base, criterion],
    implicit_include_directories: false,
  ),
  timeout: 300,
)

racing_tools = files('interleaving.c', 'threads.c')
recording_tools = files('recorded.c')
idle_host = files('host.c')

support_tests = executable(
  'support_tests',
  files('test_containers.c', 'test_lock.c', 'test_machine.c', 'test_text.c', 'test_work.c'),
  idle_host,
  link_with: support_library,
  dependencies: [base, criterion],
)
test('support', support_tests)
