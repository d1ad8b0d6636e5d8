/* Pairs each WAIT and WAITAOF with the write that it waited for. */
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
/* Likewise, the scripts that call WAIT, each with the lowest count that explains its reply. */
wait_array waits_in_scripts(struct facts *facts);
/* Likewise, each WAITAOF with the count of its node's own disk in `replicas`. */
wait_array waits_for_own_disk(const struct facts *facts);
