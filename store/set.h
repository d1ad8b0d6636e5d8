/* Changes to a set. Read it through store/view.h. */
#pragma once

#include "store/view.h"

struct value *set_new(uint64_t seed);

/* True if the name is new. */
bool set_add(struct value *set, struct slice name, const struct encoding_limits *limits);
/* False if it was absent. */
bool set_remove(struct value *set, struct slice name);
