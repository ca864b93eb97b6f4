// Where the VMs of this user keep their counters: see vm/tools/counters.h.
#pragma once

#include "support/text.h"

MUST_USE bool counter_files_folder(Text *path); // False if the user has no name.
