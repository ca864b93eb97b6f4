vm_sources += files(
  'defining.c',
  'initialization.c',
  'linking.c',
  'loading.c',
  'metadata_shortage.c',
  'mirror.c',
  'slow_reader.c',
  'unloading.c',
  'unloading_stress.c',
)
