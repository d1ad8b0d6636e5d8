/* Pairs each WAIT with the write that it waited for. */
#pragma once

#include "harness/check/facts/facts.h"

struct wait {
    size_t operation;
    const struct unit *write; /* its connection's last that surely changed something */
    int64_t replicas;         /* that it counted */
};

typedef ARRAY(struct wait) wait_array;

/* Those whose primary has been searched, and kept its role from the write to the reply. */
wait_array waits_of(const struct facts *facts);
