/* What a payload of DUMP holds. */
#pragma once

#include "harness/model/key.h"

struct payload {
    /* Opaque for a stream, a rare old encoding, or a hash with a field that may be due. */
    const struct model_value *value;
    bool is_cut_short; /* it announces more than it holds, so no server could restore it */
};

struct payload payload_decode(struct execution *run, struct slice bytes,
                              struct model_deadline deadline);
