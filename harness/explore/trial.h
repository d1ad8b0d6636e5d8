/* One run of a plan, and how it went. */
#pragma once

#include "harness/check/check.h"
#include "harness/cluster/sim/sim.h"
#include "harness/scenario/scenario.h"

enum {
    TRIAL_MAX_MARKS = 96
};

enum trial_verdict {
    TRIAL_SOUND,
    TRIAL_INCONCLUSIVE,
    TRIAL_FAILED,
    TRIAL_REFUSED, /* it could not be run at all */
    TRIAL_INTERRUPTED,
};

/* Plain data, which crosses a pipe between forked processes. */
struct trial {
    enum trial_verdict verdict;
    /* Two failures with one symptom count as the same: "late-read", "crash at link.c:80". */
    char symptom[96];
    char sentence[512];
    bool anomalies[CHECK_COUNT];
    int64_t operations;
    int64_t faults;
    int64_t duration_us;
    size_t mark_count;
    struct sim_mark marks[TRIAL_MAX_MARKS];
};

/* What plans are tried on. All zeroes is the sound server, in the simulator. */
struct subject {
    const struct plant *plant;
    const char *server; /* a program, to run as real processes */
    bool is_black_box;  /* judged without the simulator's audit */
};

/* `trial` must be zeroed. The plan's own seed is the run's. One bug often shows in several ways at
 * once. The symptom `sought`, which may be empty, is then the one reported. */
void trial_run(struct trial *trial, const struct subject *subject, const struct scenario *plan,
               const char *sought);

void trial_conclude(struct trial *trial, enum trial_verdict verdict, const char *symptom,
                    const char *sentence);

static inline bool trial_was_judged(const struct trial *trial)
{
    return trial->verdict != TRIAL_REFUSED && trial->verdict != TRIAL_INTERRUPTED;
}
