vm_sources += files(
  'array_copy.c',
  'intern_table.c',
  'object.c',
  'out_of_memory.c',
  'results.c',
  'strings.c',
)
