# Both links are relative, so that the installed tree can be moved.
up_from_bindir = ''
foreach part : get_option('bindir').split('/')
  up_from_bindir += '../'
endforeach
install_symlink('rapidan', pointing_to: up_from_bindir + home_folder / 'rapidan', install_dir: get_option('bindir'))
install_symlink('java', pointing_to: '../rapidan', install_dir: home_folder / 'bin')

install_man('rapidan.1')
install_data('completion.bash', rename: 'rapidan', install_dir: get_option('datadir') / 'bash-completion/completions')
install_data('../LICENSE', rename: 'copyright', install_dir: get_option('datadir') / 'doc/rapidan')
install_subdir('../docs', install_dir: get_option('datadir') / 'doc/rapidan')
install_data(
  '../logging/page/vendor/uplot/LICENSE',
  rename: 'copyright.uplot',
  install_dir: get_option('datadir') / 'doc/rapidan',
)
