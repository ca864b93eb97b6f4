api_jar = custom_target(
  'api',
  input: files(
    'rapidan/Answer.java',
    'rapidan/CodeView.java',
    'rapidan/Collector.java',
    'rapidan/LoaderView.java',
    'rapidan/ObjectView.java',
    'rapidan/Recording.java',
    'rapidan/Unloading.java',
    'rapidan/lessons/Narrator.java',
    'rapidan/lessons/PrivateLoader.java',
    'rapidan/lessons/SiblingLoader.java',
  ),
  output: 'rapidan.jar',
  command: [find_program('build-jar'), jdk_home, '@OUTPUT@', '@PRIVATE_DIR@', '@INPUT@'],
  install: true,
  install_dir: home_folder / 'api',
)
