// The launcher as a file in the bin/ of a home: see vm/runtime/library/own_home.h.
#pragma once

// The JDK of the home through which the launcher was started, or NULL. If it was started as a tool of that JDK, such as
// javac, this runs the tool on the VM in `own_folder`, and does not return.
const char *tools_run_if_named(const char *own_folder, char **arguments);
