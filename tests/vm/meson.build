options_tests = executable(
  'options_tests',
  files('test_options.c', 'test_reference.c'),
  idle_host,
  c_args: '-DDOCS_FOLDER="@0@"'.format(meson.project_source_root() / 'docs'),
  link_with: [vm_library, logging_library, support_library],
  dependencies: [base, criterion],
)
test('options', options_tests, env: {'JAVA_HOME': jdk_home})

test('exports', find_program('exports.sh'), args: [libjvm, jdk_home])

profile_tests = executable(
  'profile_tests',
  files('../../classloading/bytecodes.c', '../codecache/host.c', 'test_profile.c'),
  link_with: [vm_library, codecache_library, gc_library, logging_library, support_library],
  dependencies: [base, criterion],
)
test('profile', profile_tests)

compiler_tests = executable(
  'compiler_tests',
  files('../../classloading/bytecodes.c', 'test_outline.c'),
  zydis.found() ? files('test_assembler.c') : [],
  idle_host,
  link_with: [vm_library, support_library],
  dependencies: [base, criterion, zydis],
)
test('compiler', compiler_tests)
