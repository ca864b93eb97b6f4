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
  'pools.c',
  'recording/kinds.c',
  'recording/recorder.c',
  'recording/stream.c',
  'recording/trace.c',
  'selection.c',
)
subdir('page')
logging_library = static_library('logging', logging_sources, page_source, dependencies: base, implicit_include_directories: false)
