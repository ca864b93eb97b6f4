// Which texts a class file may use as names and descriptors (JVMS 4.2, 4.3 and 4.4.7). Any bytes may be given.
#pragma once

#include "classloading/parts/constant_pool.h"

enum { MAX_ARRAY_DIMENSIONS = 255, MAX_ARGUMENT_SLOTS = 255 };

// Old compilers wrote some characters in more bytes than they need.
bool is_legal_utf8(Bytes text, bool allows_long_forms);
bool is_legal_class_name(Bytes text); // Or the descriptor of an array.
bool is_legal_field_name(Bytes text);
bool is_legal_method_name(Bytes text);
bool is_legal_field_descriptor(Bytes text);
bool is_legal_method_descriptor(Bytes text);
