codecache_sources = files(
  'direct_closure.c',
  'draft.c',
  'entry_barrier.c',
  'eviction.c',
  'exception_cache.c',
  'inline_cache.c',
  'memory.c',
  'nmethod.c',
  'probes.c',
  'sites.c',
  'space.c',
  'sweeper.c',
  'table.c',
  'unloading.c',
)
codecache_library = static_library('codecache', codecache_sources, dependencies: base, implicit_include_directories: false)
