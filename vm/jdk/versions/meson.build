vm_sources += files(
  'entries.c',
  'upcalls.c',
)
