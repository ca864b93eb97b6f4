vm_sources += files(
  'classes.c',
  'dynamic.c',
  'entry.c',
  'instructions.c',
  'members.c',
  'stand_ins.c',
)
