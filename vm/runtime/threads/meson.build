vm_sources += files(
  'async_exception.c',
  'monitor.c',
  'monitor_table.c',
  'parking.c',
  'stacks.c',
  'suspension.c',
  'thread.c',
  'threads.c',
)
