vm_sources += files(
  'classes.c',
  'dump.c',
  'objects.c',
  'output.c',
  'threads.c',
)
