test(
  'codecache',
  executable(
    'codecache-tests',
    files('host.c', 'test_caches.c', 'test_eviction.c', 'test_memory.c', 'test_races.c', 'test_sites.c', 'test_unloading.c'),
    racing_tools,
    recording_tools,
    link_with: [codecache_library, gc_library, logging_library, support_library],
    dependencies: [base, criterion],
    implicit_include_directories: false,
  ),
  timeout: 300,
)
