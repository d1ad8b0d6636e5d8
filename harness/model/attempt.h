/*
 * One try at a request. Commands are straight-line code: where one cannot know, it calls `choose`,
 * and the request is tried again until every sequence of choices has had its turn.
 */
#pragma once

#include "harness/model/elements.h"
#include "harness/model/model.h"

enum {
    MOST_CHOICES = 256,   /* in one attempt */
    MOST_ATTEMPTS = 4096, /* at one request */
    /* Without a reply to choose among them, so many outcomes say little more than none would. */
    MOST_UNANSWERED_OPTIONS = 64,
    USUAL_DB_COUNT = 16,
};

struct choice {
    uint32_t taken;
    uint32_t count;
};

/* A key that the attempt has met. */
struct key {
    struct model_touch touch;
    struct key *next;
    bool is_settled;       /* the fate of its deadline has been chosen */
    bool may_have_emptied; /* by a write whose result is not known */
};

/* A deadline whose fate has been chosen. */
struct settled_fate {
    struct model_deadline deadline;
    bool is_due;
    bool is_new; /* the attempt set it itself, counting from now */
    struct settled_fate *next;
};

struct attempt {
    const struct model_request *request;
    const struct model_world *world;
    struct scripts *scripts;
    struct pool *kept;    /* for what values point to */
    struct pool *scratch; /* for what lasts only as long as the attempt */

    /* The first `planned` are made as the trail says, and any others take the first option. */
    struct choice *trail;
    size_t planned;
    size_t chosen;

    struct key *first_key;
    struct key *last_key;
    size_t key_count;
    struct settled_fate *fates;
    bool is_guess;
    bool has_succeeded; /* the current call, or the script that made it, by its reply */
    enum model_status status;

    /* A script may meet things with too many options to try, such as the order of a set. Then the
     * request is tried with a few `sample`s, which must all give the same `digest`. */
    unsigned sample;
    bool is_sampled;
    uint64_t digest;
    size_t script_steps; /* of all attempts so far */
};

enum {
    SAMPLE_COUNT = 3
};
