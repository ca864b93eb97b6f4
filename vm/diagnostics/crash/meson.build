vm_sources += files(
  'handler.c',
  'java_stack.c',
  'native_stack.c',
  'report.c',
)
