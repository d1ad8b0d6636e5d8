/*
 * Finds the leases on each key, by what operations do and not by how they are spelled. One that
 * creates a key with a deadline, and would have left another holder's alone, is a grant. Its holder
 * can count on it until that deadline, or until anything that may give it up or replace it begins.
 */
#pragma once

#include "harness/check/checking.h"

struct lease {
    struct unit *grant;
    const struct unit *renewal;      /* the grant, or the last extension */
    const struct model_value *value; /* that the key has by its holder's account */
    int64_t until;                   /* it is held from the grant's end until then */
    const struct unit *rival; /* a later grant, whose key is the one that PEXPIRE then extends */
};

typedef ARRAY(struct lease) lease_array;

/* Visits each key that has any, with its leases by the start of their grants. */
typedef void lease_visitor(struct checking *checking, int key, const lease_array *leases);
void leases_visit(struct checking *checking, lease_visitor *visit);

/* Its deadline, as its holder's clock has it. */
struct model_deadline lease_deadline(const struct facts *facts, const struct lease *lease);
