vm_sources += files(
  'flags.c',
  'hotspot_options.c',
  'jdk_home.c',
  'option_defaults.c',
  'options.c',
  'properties.c',
)
