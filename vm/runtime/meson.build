vm_sources += files(
  'cleanup.c',
  'hosts.c',
  'safepoint.c',
)

subdir('options')
subdir('library')
subdir('classes')
subdir('resolution')
subdir('objects')
subdir('threads')
subdir('frames')
subdir('continuations')
