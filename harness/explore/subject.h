/* What plans are tried on. */
#pragma once

#include "harness/launch.h"

/* All zeroes is the sound server, in the simulator. */
struct subject {
    const struct plant *plant;
    const char *server; /* a program, to run as real processes */
    bool is_black_box;  /* judged without the simulator's audit */
};

static inline bool subject_takes_real_time(const struct subject *subject)
{
    return subject->server != NULL;
}

/* Lacks only its request and its folder. */
struct launch subject_launch(const struct subject *subject);

/* Appends "in the simulator, with early-ack planted". */
void subject_describe(struct buffer *out, const struct subject *subject);
/* Appends the command that runs a scenario file on it. */
void subject_append_replay(struct buffer *out, const struct subject *subject, const char *path);
