/*
 * A reply that does not fit what the cell should have held. Three observers find these, each with
 * its own idea of "should", and the checks then say what each one means.
 */
#pragma once

#include "harness/check/court.h"

enum viewpoint {
    ON_PRIMARY,     /* no order of one tenure's operations explains it */
    ACROSS_TENURES, /* one does, but not from what the node surely had when the tenure began */
    ON_REPLICA,     /* no prefix of the stream that the replica may have applied explains it */
    IN_TRUE_TIME,   /* one faultless server would not give it. That alone proves no mistake */
};

enum surprise_shape {
    OUTLIVED, /* it was there after its deadline */
    MISSING,  /* it was not there, though alive */
    RETURNED, /* it was there after it had gone */
    DIFFERENT,
};

struct surprise {
    enum viewpoint viewpoint;
    enum surprise_shape shape;
    const struct cell *cell;
    const struct access *access;
    struct state expected;
    const struct access
        *sighting; /* in true time: an earlier reply by which it had gone, or NULL */
};

/* Picks the most telling of the states that the access should have found, and sets the shape. */
void surprise_classify(struct surprise *surprise, const struct model *model,
                       const struct state_set *possible);

/* A finding with the surprise's place, time and operations, still without a sentence. */
struct finding surprise_finding(const struct surprise *surprise, enum verdict verdict,
                                size_t cause);
/* "v1 from 0.250 s", "nothing": what was expected, for a sentence. */
const char *surprise_expectation(struct court *court, const struct surprise *surprise);
/* "replied nil to GET k" */
const char *surprise_reply(struct court *court, const struct surprise *surprise);

/* In true time: the start or promotion by which the access met other data than the write did. */
size_t surprise_change_of_primary(const struct court *court, const struct surprise *surprise);
/* In true time: the fault that kept the last change from the replica. */
size_t surprise_hindrance(const struct court *court, const struct surprise *surprise);
/* In true time: the clock setting by which a node passed the deadline early, or had not yet. */
size_t surprise_wrong_clock(const struct court *court, const struct surprise *surprise);
/* Whether the deadline was changed after the value was written. */
bool surprise_was_redated(const struct surprise *surprise);

/* The observers. Each passes what it finds to court_hear. */
struct replay;
struct replay *replay_new(struct court *court, const struct cell *cell);
void replay_free(struct replay *replay);
void replay_observe_replicas(struct replay *replay);
/* What a promoted node may have held. False if that is not known. */
bool replay_inheritance(const struct replay *replay, const struct spell *tenure,
                        struct state_set *states);

void tenures_observe(struct court *court, const struct cell *cell, const struct replay *replay);
void true_time_observe(struct court *court, const struct cell *cell);
