/* What plans are tried on. */
#pragma once

#include "harness/explore/peer.h"
#include "harness/explore/plan.h"

/* All zeroes is the sound server, in the simulator. */
struct subject {
    const struct plant *plant;
    const char *server; /* a program to run in its place */
    struct peer peer;
    bool is_real_time;
    bool is_black_box; /* judged without the simulator's audit */
};

enum venue subject_venue(const struct subject *subject);

/* Leaves out what its servers lack, and shares the nodes among them. */
void subject_fit_plan(const struct subject *subject, struct scenario *plan);

/* Lacks only its request and its folder. */
struct launch subject_launch(const struct subject *subject);

/* Appends "in the simulator, with early-ack planted". */
void subject_describe(struct buffer *out, const struct subject *subject);
/* Appends the command that runs a scenario file on it. */
void subject_append_replay(struct buffer *out, const struct subject *subject, const char *path);
