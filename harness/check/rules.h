/* What a user adds to the checks: the anomalies that fail a run, and which keys are locks. */
#pragma once

#include "base/error.h"
#include "harness/check/check.h"

typedef uint64_t check_set;

#define CHECK_BIT(check) ((check_set)1 << (check))
#define EVERY_CHECK (CHECK_BIT(CHECK_COUNT) - 1)

/* All zeroes forbids nothing, and leaves the checks to guess at the locks. */
struct rules {
    check_set forbidden;
    bool has_leases;
    const struct slice *leases; /* glob patterns, borrowed */
    size_t lease_count;
};

/* Forbids what `more` forbids too, and takes its lease patterns if it has any. */
void rules_add(struct rules *rules, const struct rules *more);
/* Notes the lease patterns in the history, where the checks and any later reader find them. */
void rules_record(const struct rules *rules, struct history *history);

/* Like check_find, with an error that suggests the nearest name. */
bool check_find_or_suggest(struct slice name, enum check_id *check, struct error *error);

/* Adds the check of that name, or every check for "all". */
bool check_set_add(check_set *set, struct slice name, struct error *error);
/* The names with `separator` between them, or "all". */
void check_set_append(struct buffer *out, check_set set, const char *separator);

/* The checks among `forbidden` that found an anomaly. */
check_set judgement_forbidden_anomalies(const struct judgement *judgement, check_set forbidden);
