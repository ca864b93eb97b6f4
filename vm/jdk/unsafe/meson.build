vm_sources += files(
  'access.c',
  'classes.c',
  'memory.c',
  'memory_faults.c',
)
