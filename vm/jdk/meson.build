vm_sources += files(
  'builtins.c',
)

subdir('jni')
subdir('lang')
subdir('reflect')
subdir('invoke')
subdir('unsafe')
subdir('management')
subdir('foreign')
subdir('versions')
subdir('api')
