vm_sources += files(
  'assumptions.c',
  'calls.c',
  'code_cache_host.c',
  'compiler_thread.c',
  'deoptimization.c',
  'frames.c',
  'policy.c',
  'report.c',
  'slow_paths.c',
  'task.c',
  'traps.c',
  'unwinding.c',
)
