classloading_test_host = static_library(
  'classloading-test-host',
  files('class_file.c', 'host.c'),
  dependencies: base,
  implicit_include_directories: false,
)
classloading_test_base = declare_dependency(
  link_whole: [classloading_test_host, gc_test_host],
  link_with: [classloading_library] + gc_test_libraries,
  dependencies: base,
)

test(
  'classloading',
  executable(
    'classloading-tests',
    files('verify/test_code_analysis.c', 'link/test_linking.c', 'parse/test_parser.c', 'test_races.c', 'test_unloading.c'),
    dependencies: [classloading_test_base, criterion],
    implicit_include_directories: false,
  ),
  timeout: 300,
)
