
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
