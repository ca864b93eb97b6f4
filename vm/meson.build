vm_sources = []
subdir('runtime')
subdir('interpreter')
subdir('compiler')
subdir('jdk')
vm_library = static_library('vm', vm_sources, dependencies: base, implicit_include_directories: false)
