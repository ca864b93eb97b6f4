criterion = dependency('criterion', required: get_option('tests'))
if criterion.found()
  subdir('support')
  subdir('logging')
  subdir('gc')
  subdir('classloading')
  subdir('codecache')
  subdir('vm')
endif
