vm_sources += files(
  'arrays.c',
  'calls.c',
  'classes.c',
  'exceptions.c',
  'fields.c',
  'invocation.c',
  'libraries.c',
  'native_call.c',
  'native_method.c',
  'native_support.c',
  'references.c',
  'strings.c',
)
