vm_sources += files(
  'arenas.c',
  'downcalls.c',
  'registers.c',
  'upcalls.c',
)
