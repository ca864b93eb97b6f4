vm_sources += files(
  'x86_64/assembler.c',
)
