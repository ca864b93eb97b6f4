vm_sources += files(
  'entry.c',
  'execute.c',
  'fusion.c',
  'hotness.c',
  'link.c',
  'quicken.c',
  'rare.c',
)
