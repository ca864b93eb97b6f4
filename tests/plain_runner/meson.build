# Made in every build, so that the linters see it.
plain_runner = declare_dependency(
  include_directories: include_directories('.'),
  link_whole: static_library('plain-runner', 'runner.c', dependencies: base, implicit_include_directories: false),
)
