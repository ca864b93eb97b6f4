vm_sources += files(
  'annotations.c',
  'class_queries.c',
  'constant_pool.c',
  'inner_classes.c',
  'nests.c',
  'records.c',
  'reflection.c',
  'reflective_calls.c',
  'widening.c',
)
