launcher_sources = files(
  'help.c',
  'main.c',
  'programs.c',
  'tools.c',
) + files('../runtime/library/jdk_home.c', '../runtime/library/jdk_image.c')
