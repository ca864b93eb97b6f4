vm_sources += files(
  'backtrace.c',
  'call.c',
  'exception.c',
  'frame_locks.c',
  'prepared.c',
  'profile.c',
  'stack_walk.c',
)
