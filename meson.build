project(
  'rapidan',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=gnu17', 'optimization=2', 'debug=true', 'warning_level=2', 'b_lundef=false'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DRAPIDAN_VERSION="@0@"'.format(meson.project_version()),
  '-DRAPIDAN_CHECKED=@0@'.format(get_option('checked') ? 1 : 0),
  '-fvisibility=hidden',
  '-fno-strict-aliasing', # The heap and the stacks are read as many types.
  '-ftls-model=initial-exec',
  '-ffp-contract=off', # Java forbids fused multiply-add unless the program asks for it.
  '-Wno-unused-parameter',
  '-Werror=implicit-function-declaration',
  '-Werror=incompatible-pointer-types',
  '-Werror=int-conversion',
  language: 'c',
)

if get_option('b_sanitize').contains('undefined')
  # GCC would otherwise warn about the paths on which it goes on after a finding.
  add_project_arguments('-fno-sanitize-recover=undefined', language: 'c')
endif

if get_option('b_sanitize') == 'thread'
  # GCC warns that ThreadSanitizer ignores fences. No fence here publishes data.
  add_project_arguments(cc.get_supported_arguments('-Wno-tsan'), language: 'c')
endif

cc.has_header('atomic_ops.h', required: true)
base = declare_dependency(
  include_directories: include_directories('.'),
  dependencies: [dependency('threads'), cc.find_library('m'), cc.find_library('dl')],
)

# Each folder may include only those listed before it.
subdir('support')
subdir('logging')
subdir('gc')
subdir('classloading')
subdir('codecache')
subdir('vm')

# These two and programs/ lie side by side, at the top of the build folder and in `home_folder` once installed.
# The JDK's libraries find the first by its soname.
home_folder = 'lib/rapidan'
libjvm = shared_library(
  'jvm',
  link_whole: [vm_library, codecache_library, classloading_library, gc_library, logging_library, support_library],
  link_args: ['-Wl,--version-script=' + vm_exports, '-static-libgcc'],
  link_depends: vm_exports,
  dependencies: vm_dependencies,
  install: true,
  install_dir: home_folder,
)
# The launcher is linked with libjvm.so, though libjli would load it. The VM's thread-local variables are of the fast
# kind (initial-exec). If it were loaded later, they would take from the 1,700 bytes that glibc keeps for all such
# latecomers, and a program's own library might no longer fit. An old-style run path comes before LD_LIBRARY_PATH, which
# may name HotSpot's folder. Its second entry is for a launcher with capabilities, where $ORIGIN is ignored.
rapidan = executable(
  'rapidan',
  launcher_sources,
  link_with: [support_library, libjvm],
  link_args: ['-Wl,--disable-new-dtags'],
  install_rpath: '$ORIGIN:' + get_option('prefix') / home_folder,
  dependencies: base,
  install: true,
  install_dir: home_folder,
)

subdir('api')
subdir('programs')
subdir('examples')
subdir('packaging')
subdir('tests')
