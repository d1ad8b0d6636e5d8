/* Compares what two values hold, apart from the deadlines of their keys. Neither is NULL. */
#pragma once

#include "harness/model/value.h"

bool contents_cover(const struct model_value *wide, const struct model_value *narrow);
