vm_sources = []
subdir('runtime')
subdir('interpreter')
subdir('compiler')
subdir('diagnostics')
subdir('jdk')
subdir('tools')
subdir('launcher')

# The build needs only jni.h from the JDK. The class library is looked for at run time.
find_jdk = '''
on_path=$(readlink -f "$(command -v javac)")
for home in "$1" "$JAVA_HOME" "${on_path%/bin/javac}" /usr/lib/jvm/* /usr/lib64/jvm/* /usr/java/* /opt/java/* \
    "$HOME"/.sdkman/candidates/java/*; do
  if grep -Eqs 'JVM_CLASSFILE_MAJOR_VERSION (61|65|69)$' "$home/include/classfile_constants.h"; then echo "$home"; break; fi
done
'''
jdk_home = run_command('sh', '-c', find_jdk, 'sh', get_option('jdk'), check: true).stdout().strip()
if jdk_home == ''
  error('No JDK 17, 21 or 25 found. Install one (on Debian: default-jdk-headless), or name one with -Djdk=DIR or JAVA_HOME.')
endif
jni = declare_dependency(compile_args: ['-isystem' + jdk_home / 'include', '-isystem' + jdk_home / 'include/linux'])

# GCC comes with libbacktrace, which puts names and lines into a crash report.
backtrace = cc.find_library('backtrace', has_headers: 'backtrace.h', required: false)

# With Zydis, -XX:+PrintAssembly shows instructions in place of bytes. Only the checked build pays for loading it.
zydis = cc.find_library('Zydis', has_headers: 'Zydis/Disassembler.h', required: false)
disassembler = get_option('checked') ? zydis : dependency('', required: false)

# Only its headers: the VM loads it when a program first needs it.
nettle = dependency('nettle', version: '>=3.6').partial_dependency(compile_args: true)

vm_dependencies = [base, jni, dependency('libffi'), dependency('zlib'), nettle, backtrace, disassembler]
vm_library = static_library(
  'vm',
  vm_sources,
  c_args: [
    '-DRAPIDAN_HAS_LIBBACKTRACE=@0@'.format(backtrace.found() ? 1 : 0),
    '-DRAPIDAN_HAS_ZYDIS=@0@'.format(disassembler.found() ? 1 : 0),
  ],
  dependencies: vm_dependencies,
  implicit_include_directories: false,
)
vm_exports = meson.current_source_dir() / 'exports.map'
