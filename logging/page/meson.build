# Each module follows those that it imports.
page_source = custom_target(
  'page',
  input: files(
    'page.html',
    'vendor/uplot/LICENSE',
    'vendor/uplot/uPlot.min.css',
    'vendor/uplot/uPlot.iife.min.js',
  ),
  output: 'page.c',
  command: [find_program('embed.py'), '@OUTPUT@', '@INPUT@'],
)
