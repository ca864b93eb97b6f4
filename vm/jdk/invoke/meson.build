vm_sources += files(
  'member_names.c',
)
