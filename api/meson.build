api_jar = custom_target(
  'api',
  input: files('rapidan/Recording.java', 'rapidan/Unloading.java'),
  output: 'rapidan.jar',
  command: [find_program('build-jar'), jdk_home, '@OUTPUT@', '@PRIVATE_DIR@', '@INPUT@'],
  install: true,
  install_dir: home_folder / 'api',
)
