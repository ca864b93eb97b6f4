embed_page = find_program('embed.py')
# Each module follows those that it imports.
page_source = custom_target(
  'page',
  input: files(
    'page.html',
    'vendor/uplot/LICENSE',
    'vendor/uplot/uPlot.min.css',
    'vendor/uplot/uPlot.iife.min.js',
    'page.css',
    'text.js',
    'search.js',
    'run.js',
    'explanations.js',
    'moment.js',
    'lanes.js',
    'timeline.js',
    'now.js',
    'regions.js',
    'objects.js',
    'loaders.js',
    'nmethods.js',
    'pauses.js',
    'player.js',
    'main.js',
  ),
  output: 'page.c',
  command: [embed_page, '@OUTPUT@', '@INPUT@'],
)
