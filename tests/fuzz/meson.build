# Any compiler keeps the targets in step with the code; only clang has the library that runs them.
sandboxed = declare_dependency(
  sources: [files('sandbox.c'), idle_host],
  link_with: [logging_library, support_library],
  link_args: [
    '-Wl,--wrap=open64,--wrap=fopen64,--wrap=stat64,--wrap=lstat64,--wrap=close,--wrap=rename,--wrap=write',
    '-Wl,--wrap=log_start_async',
  ],
)
fuzz_targets = {
  'class_files': [files('class_files.c'), classloading_test_base],
  'xlog': [files('xlog.c'), sandboxed],
  'heap_dumps': [
    [files('heap_dumps.c'), dump_reader_sources, leak_search_sources],
    declare_dependency(link_with: [classloading_library, support_library]),
  ],
  'flags': [[files('flags.c'), option_sources], sandboxed],
}
foreach name, target : fuzz_targets
  build_target(
    name,
    target[0],
    target_type: cc.get_id() == 'clang' ? 'executable' : 'static_library',
    link_args: '-fsanitize=fuzzer',
    dependencies: [base, target[1]],
    implicit_include_directories: false,
    build_by_default: false,
  )
endforeach
