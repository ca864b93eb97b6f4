vm_sources += files(
  'advice.c',
  'leaks.c',
  'origin.c',
  'path.c',
  'printing.c',
  'report.c',
  'report_file.c',
  'search.c',
)
