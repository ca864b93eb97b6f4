# `rapidan --list` shows them in this order.
bundled_programs = files(
  'Tour.java',
  'Allocation.java',
  'MutatingGraph.java',
  'WeakReferences.java',
  'Plugins.java',
  'Dependency.java',
  'LoaderLeak.java',
  'LeakCauses.java',
  'UnloadingStress.java',
  'HotConstants.java',
  'Philosophers.java',
  'OutOfMemory.java',
  'WatchedObjects.java',
  'LessonRegions.java',
  'LessonMarking.java',
  'LessonEvacuation.java',
  'LessonWeak.java',
  'LessonCleanup.java',
  'LessonLoaders.java',
  'LessonCodeRoots.java',
  'LessonUnloading.java',
  'LessonGenerations.java',
  'LessonDirectClosure.java',
  'LessonStalls.java',
  'LessonLeak.java',
  'LessonTradeOff.java',
)

custom_target(
  'programs',
  input: bundled_programs,
  output: ['index', 'classes'],
  command: [find_program('bundle.py'), jdk_home / 'bin/javac', api_jar, '@OUTPUT@', '@INPUT@'],
  install: true,
  install_dir: home_folder / 'programs',
)
install_data(bundled_programs, install_dir: get_option('datadir') / 'doc/rapidan/programs')
