/* Applies commands to a retold keyspace, by way of the model. */
#pragma once

#include "harness/model/model.h"
#include "harness/report/life/keyspace.h"

/* The request's `wall` and `has_no_epoch` are set here. It took effect between the two times, or
 * perhaps not at all if `end` is TIME_NEVER. */
void retold_apply(struct retold_keyspace *keyspace, struct model *model,
                  struct model_request request, int64_t start, int64_t end);
