/* Finds the primaries that went on taking writes on the losing side of an election. */
#pragma once

#include "harness/check/facts/facts.h"

/* Call it once the units are sorted. */
void splits_gather(struct facts *facts);
/* The one that a promotion ended, or NULL. `event` may be NO_EVENT. */
const struct split *splits_find(const struct facts *facts, size_t event);
