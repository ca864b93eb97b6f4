launcher_sources = files(
  'help.c',
  'main.c',
  'programs.c',
) + files('../runtime/library/jdk_home.c', '../runtime/library/jdk_image.c')
