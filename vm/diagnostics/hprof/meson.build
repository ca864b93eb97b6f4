# Reading a dump needs no VM.
dump_reader_sources = files(
  'graph.c',
  'ids.c',
  'reading.c',
  'reading_classes.c',
  'reading_roots.c',
)
vm_sources += dump_reader_sources + files(
  'classes.c',
  'dump.c',
  'dump_file.c',
  'objects.c',
  'output.c',
  'threads.c',
)
