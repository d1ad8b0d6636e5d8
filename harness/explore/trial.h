/* How one run of a plan went, in brief, and the files that a failed one leaves. */
#pragma once

#include "harness/explore/plan_run.h"

#define REPRODUCTION_FILE "reproduction.md"

enum {
    TRIAL_MAX_FAILURES = 8,
    TRIAL_MAX_KNOWN = 16,
    TRIAL_MAX_PATHS = 96,
};

enum trial_verdict {
    TRIAL_SOUND, /* or it failed only in known ways */
    TRIAL_INCONCLUSIVE,
    TRIAL_FAILED,
    TRIAL_REFUSED, /* it could not be run at all; the first sentence says why */
    TRIAL_INTERRUPTED,
};

struct trial_failure {
    struct kind kind;
    char sentence[512];
    int64_t size_us; /* of its finding, or 0 */
};

/* Plain data, which crosses a pipe between forked processes. All zeroes is a sound one. */
struct trial {
    enum trial_verdict verdict;
    size_t failure_count; /* one bug often shows in several ways at once */
    struct trial_failure failures[TRIAL_MAX_FAILURES];
    size_t known_count;
    struct kind known[TRIAL_MAX_KNOWN];
    bool anomalies[CHECK_COUNT];
    int64_t operations;
    int64_t faults;
    int64_t duration_us;
    size_t path_count;
    const char *paths[TRIAL_MAX_PATHS];
};

/* Fills a zeroed trial. With a `folder`, a run that is not sound leaves its plan, history, report,
 * logs and reproduction there. */
void trial_run(struct trial *trial, const struct subject *subject, const known_kinds *known,
               const struct scenario *plan, const char *folder);

void trial_add_failure(struct trial *trial, const known_kinds *known, const struct kind *kind,
                       const char *sentence);
void trial_refuse(struct trial *trial, const char *reason);

/* NULL if it did not fail in that way. */
const struct trial_failure *trial_find(const struct trial *trial, const struct kind *kind);

static inline bool trial_was_judged(const struct trial *trial)
{
    return trial->verdict != TRIAL_REFUSED && trial->verdict != TRIAL_INTERRUPTED;
}
