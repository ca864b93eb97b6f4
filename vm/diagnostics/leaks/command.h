// rapidan --leaks: the report from a heap dump. It starts no VM, and needs no JDK.
#pragma once

// Takes the arguments that follow the program's name. Returns the exit code.
__attribute__((visibility("default"))) int rapidan_report_leaks(int count, char **arguments);
