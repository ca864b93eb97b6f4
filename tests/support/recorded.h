// Records a test if the environment names a file, so that a lab can show how it failed.
#pragma once

void record_test_if_asked(void); // Between gc_initialize() and gc_start().
