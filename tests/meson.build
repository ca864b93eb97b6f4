criterion = dependency('criterion', required: get_option('tests'))
if criterion.found()
  subdir('support')
  subdir('logging')
  subdir('gc')
  subdir('classloading')
  subdir('codecache')
  subdir('vm')
endif

# tests/commands/test_jni.py compiles these itself. This target tells clang-tidy and editors how.
static_library(
  'jni_fixtures',
  files('commands/jni/crashing.c', 'commands/jni/embedder.c', 'commands/jni/natives.c', 'commands/jni/plugin.c'),
  dependencies: jni,
  build_by_default: false,
)
