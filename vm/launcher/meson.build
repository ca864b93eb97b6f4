launcher_sources = files(
  'help.c',
  'main.c',
  'programs.c',
) + files('../runtime/jdk_home.c')
