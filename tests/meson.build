add_test_setup(
  'strict',
  is_default: true,
  env: {
    # Without these a sanitizer's report would not fail a Criterion test.
    'ASAN_OPTIONS': 'abort_on_error=1',
    'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
    # Meson runs the suites side by side. Criterion 2.4.1 leaks timeouts when it runs their tests so too.
    'CRITERION_JOBS': '1',
  },
)

criterion = dependency('criterion', required: get_option('tests'))
if criterion.found()
  subdir('plain_runner')
  if get_option('b_sanitize') == 'thread'
    criterion = plain_runner
  endif
  subdir('support')
  subdir('logging')
  subdir('gc')
  subdir('classloading')
  subdir('codecache')
  subdir('vm')
  subdir('fuzz')
endif

# The tests and bench/run compile these themselves. This target tells clang-tidy and editors how.
static_library(
  'jni_fixtures',
  files(
    '../bench/workloads/growth.c',
    'commands/jni/counting.c',
    'commands/jni/crashing.c',
    'commands/jni/embedder.c',
    'commands/jni/exiting.c',
    'commands/jni/faulting_embedder.c',
    'commands/jni/greedy.c',
    'commands/jni/hooked_embedder.c',
    'commands/jni/natives.c',
    'commands/jni/plugin.c',
    'commands/jni/stepping.c',
    'commands/jni/tenants.c',
    'commands/jni/unkind.c',
    'java/saboteur.c',
  ),
  dependencies: jni,
  build_by_default: false,
)
