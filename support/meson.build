support_sources = files(
  'arena.c',
  'check.c',
  'clock.c',
  'jitter.c',
  'lock.c',
  'machine.c',
  'memory.c',
  'mutator.c',
  'mutator_event.c',
  'mutator_operations.c',
  'parse.c',
  'service_thread.c',
  'table.c',
  'text.c',
  'unicode.c',
)
support_library = static_library('support', support_sources, dependencies: base, implicit_include_directories: false)
