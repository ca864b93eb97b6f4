vm_sources += files(
  'cycles.c',
  'flags.c',
  'management.c',
  'memory.c',
  'perf.c',
  'sensors.c',
  'threads.c',
)
