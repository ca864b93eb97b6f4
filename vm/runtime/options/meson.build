option_sources = files(
  'defaults.c',
  'flags.c',
  'hotspot_options.c',
  'options.c',
  'properties.c',
  'sources.c',
)
vm_sources += option_sources + files('changing.c')
