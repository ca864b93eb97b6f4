vm_sources += files(
  'boot.c',
  'boot_classes.c',
  'intrinsics.c',
  'jdk_home.c',
  'jdk_image.c',
  'known.c',
  'own_home.c',
)
