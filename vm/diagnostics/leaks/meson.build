# From a heap's graph to a report. These need no VM.
leak_search_sources = files(
  'advice.c',
  'holders.c',
  'identity.c',
  'json.c',
  'owners.c',
  'path.c',
  'report.c',
  'search.c',
  'text.c',
  'verdicts.c',
)
vm_sources += leak_search_sources + files(
  'command.c',
  'leaks.c',
  'live.c',
  'metadata.c',
  'origin.c',
  'report_file.c',
)
vm_sources += custom_target(
  'leak_page',
  input: files('page/page.html', 'page/page.css', 'page/graph.js', 'page/main.js'),
  output: 'leak_page.c',
  command: [embed_page, '@OUTPUT@', '@INPUT@'],
)
