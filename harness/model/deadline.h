/* Deadlines of keys and fields: whether they are due, and how commands state and show them. */
#pragma once

#include "harness/model/key.h"

enum time_form {
    IN_MS = 0,
    IN_SECONDS = 1 << 0,
    SINCE_EPOCH = 1 << 1,
    TO_NEAREST = 1 << 2, /* of seconds that are shown */
    TO_NEXT = 1 << 3,
};

/* What it may be, given what the attempt has chosen so far. */
enum model_fate deadline_fate(struct execution *run, const struct model_deadline *deadline);
void deadline_settle(struct execution *run, const struct model_deadline *deadline, bool is_due);
/* Chooses, if it may be either. */
bool deadline_is_due(struct execution *run, const struct model_deadline *deadline);

/* A deadline as a command states it. */
struct expiry {
    enum {
        EXPIRY_UNSTATED,
        EXPIRY_KEEP,
        EXPIRY_PERSIST,
        EXPIRY_AT,
    } kind;
    struct model_deadline deadline; /* none, unless it is EXPIRY_AT */
    bool is_past;                   /* surely, so that EXPIRE deletes */
    bool may_be_past;
};

struct expiry expiry_at(struct execution *run, int64_t amount, unsigned form);
/* Takes an amount, which must be `least` or more. */
struct expiry take_expiry(struct execution *run, unsigned form, int64_t least);
/* Takes EX, PX, EXAT, PXAT, KEEPTTL or PERSIST, if one is next. */
bool take_expiry_option(struct execution *run, struct expiry *expiry, int64_t least);

#define EXPIRY_NOT_STATED ((struct expiry){.deadline = DEADLINE_NONE})

/* Takes any of NX, XX, GT and LT. */
unsigned take_expiry_conditions(struct execution *run);
/* Whether they allow a change. Each of these narrows `old`. */
bool deadline_allows(struct execution *run, unsigned conditions, struct model_deadline *old,
                     const struct expiry *expiry);
bool deadline_exists(struct execution *run, struct model_deadline *old);
/* What TTL or its kin reply. */
struct answer deadline_show(struct execution *run, struct model_deadline *old, unsigned form,
                            const struct resp_value *shown);

void key_narrow_deadline(struct execution *run, struct key *key, struct model_deadline deadline);
/* Gives a key that exists its new deadline, or deletes it if that is past. */
void key_expire(struct execution *run, struct key *key, const struct expiry *expiry);
