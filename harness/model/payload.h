/* What a payload of DUMP holds. */
#pragma once

#include "harness/model/key.h"

/* Opaque for a stream, an encoding from before Redis 7, or a hash with a field that may be due. */
const struct model_value *payload_value(struct execution *run, struct slice bytes,
                                        struct model_deadline deadline);
