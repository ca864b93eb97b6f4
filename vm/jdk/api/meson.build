vm_sources += files(
  'answer.c',
  'code.c',
  'collector.c',
  'loaders.c',
  'objects.c',
  'recording.c',
  'unloading.c',
)
