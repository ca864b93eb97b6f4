# Both links are relative, so that the installed tree can be moved.
up_from_bindir = ''
foreach part : get_option('bindir').split('/')
  up_from_bindir += '../'
endforeach
install_symlink('rapidan', pointing_to: up_from_bindir + home_folder / 'rapidan', install_dir: get_option('bindir'))

# The build folder and the installed one are homes for the JDK of the build: see vm/runtime/library/own_home.h.
real_jdk = run_command('realpath', jdk_home / 'lib/..', check: true).stdout().strip()
links = {'jdk': real_jdk}
foreach part : ['conf', 'include', 'jmods', 'legal', 'lib', 'release']
  if import('fs').exists(real_jdk / part)
    links += {part: 'jdk' / part}
  endif
endforeach
foreach tool : run_command('ls', real_jdk / 'bin', check: true).stdout().split()
  links += {'bin' / tool: '../rapidan'}
endforeach
run_command('mkdir', '-p', meson.project_build_root() / 'bin', check: true)
foreach link, target : links
  run_command('ln', '-sfn', target, meson.project_build_root() / link, check: true)
  folder = link.startswith('bin/') ? home_folder / 'bin' : home_folder
  install_symlink(link.split('/')[-1], pointing_to: target, install_dir: folder)
endforeach

install_man('rapidan.1')
install_data('completion.bash', rename: 'rapidan', install_dir: get_option('datadir') / 'bash-completion/completions')
install_data('../LICENSE', rename: 'copyright', install_dir: get_option('datadir') / 'doc/rapidan')
install_subdir('../docs', install_dir: get_option('datadir') / 'doc/rapidan')
install_data(
  '../logging/page/vendor/uplot/LICENSE',
  rename: 'copyright.uplot',
  install_dir: get_option('datadir') / 'doc/rapidan',
)
