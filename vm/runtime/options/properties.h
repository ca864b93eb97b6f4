// Building options.properties.
#pragma once

#include "support/base.h"

// Takes a -D or a module option, such as --add-opens=..., which reaches the class library as a property. False if
// `option` is neither.
bool properties_take_option(const char *option);
// Adds what the VM itself tells the class library, once the other options are settled.
void properties_add_own(void);
bool properties_allow(const char *option);          // False, once it has said why, for a -D that `java` refuses.
void properties_append_boot_path(const char *path); // Before the boot.
