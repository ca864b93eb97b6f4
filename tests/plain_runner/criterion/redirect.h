// See criterion.h beside this file.
#pragma once

#include <stdio.h>

void cr_redirect_stdout(void);
const char *redirected_stdout(void); // What has been written since.
