/*
 * Failures of one kind count as the same. A kind is a symptom, such as `divergence` or `hang`, and
 * may have a detail in brackets: `divergence (list)`, `a failed step (sync)`.
 */
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "base/slice.h"

/* Besides the names of the checks. */
#define SYMPTOM_STEP "a failed step"
#define SYMPTOM_EXIT "a node exited"
#define SYMPTOM_INVARIANT "a broken invariant"
#define SYMPTOM_CONFORMANCE "conformance"
#define SYMPTOM_CRASH "crash"
#define SYMPTOM_HANG "hang"

struct kind {
    char name[128];
};

/* `detail` may be empty, and a long one is cut. */
struct kind kind_of(const char *symptom, struct slice detail);
struct slice kind_symptom(const char *name);

/* Kinds that a search only counts. A symptom alone stands for all its kinds. */
typedef ARRAY(struct kind) known_kinds;

/* One on each line; blank lines, and those that start with #, are skipped. Errors name the line. */
bool known_kinds_parse(known_kinds *known, struct slice text, struct error *error);
bool known_kinds_load(known_kinds *known, const char *path, struct error *error);
bool known_kinds_cover(const known_kinds *known, const struct kind *kind);
