launcher_sources = files(
  'help.c',
  'main.c',
) + files('../runtime/jdk_home.c')
