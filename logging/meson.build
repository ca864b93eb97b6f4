logging_sources = files(
  'async.c',
  'config.c',
  'decorators.c',
  'events.c',
  'file.c',
  'help.c',
  'histogram.c',
  'log.c',
  'outputs.c',
  'phases.c',
  'selection.c',
)
logging_library = static_library('logging', logging_sources, dependencies: base, implicit_include_directories: false)
