#pragma once

#include "base/slice.h"

/* Redis's patterns: * ? [abc] [^a-c] and backslash. Takes at most pattern × text steps. */
bool glob_match(struct slice pattern, struct slice text);
bool glob_match_nocase(struct slice pattern, struct slice text);
