options_tests = executable(
  'options_tests',
  files('runtime/test_options.c', 'runtime/test_reference.c'),
  idle_host,
  c_args: '-DDOCS_FOLDER="@0@"'.format(meson.project_source_root() / 'docs'),
  link_with: [vm_library, logging_library, support_library],
  dependencies: [base, criterion],
)
test('options', options_tests, env: {'JAVA_HOME': jdk_home})

test('exports', find_program('exports.sh'), args: [libjvm, jdk_home])

profile_tests = executable(
  'profile_tests',
  files('../../classloading/parts/bytecodes.c', '../codecache/host.c', 'runtime/test_profile.c'),
  recording_tools,
  link_with: [vm_library, codecache_library, gc_library, logging_library, support_library],
  dependencies: [base, criterion],
)
test('profile', profile_tests)

compiler_tests = executable(
  'compiler-tests',
  files('compiler/graphs.c', 'compiler/test_layout.c', 'compiler/test_outline.c', 'compiler/test_passes.c'),
  zydis.found() ? files('compiler/test_assembler.c', 'compiler/test_emitting.c') : [],
  link_with: [vm_library, codecache_library, classloading_library, gc_library, logging_library, support_library],
  dependencies: [vm_dependencies, criterion, zydis],
)
test('compiler', compiler_tests)
