/* How long a command that got no reply can still have taken effect. */
#pragma once

#include "harness/check/facts/facts.h"

/* `operation` has no end. */
int64_t unanswered_until(const struct facts *facts, size_t operation);
