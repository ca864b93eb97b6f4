vm_sources += files(
  'continuation.c',
  'saved_stack.c',
  'saving.c',
  'virtual_thread.c',
)
