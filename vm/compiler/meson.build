subdir('runtime')
vm_sources += files(
  'x86_64/assembler.c',
  'x86_64/convention.c',
  'x86_64/stubs.c',
  'x86_64/stubs_calls.c',
  'x86_64/stubs_slow_paths.c',
)
