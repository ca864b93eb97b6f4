vm_sources += files(
  'breakage.c',
  'heap_fault.c',
  'loader_sizes.c',
  'lock_owners.c',
  'thread_dump.c',
  'thread_snapshot.c',
  'unloading_verifier.c',
)

subdir('crash')
subdir('hprof')
subdir('leaks')
