/* What the commands that give a key a deadline have in common. */
#pragma once

#include "server/call.h"

/* For a deadline that has already passed: deletes the key, and streams that. */
void deadline_delete_now(struct call *call, struct entry *entry, struct slice key);

/* Sets the deadline and streams it as an absolute time, or deletes the key if it has passed. */
void deadline_apply(struct call *call, struct entry *entry, struct slice key,
                    struct wall_time deadline);

/* Makes the key permanent, and streams that. False if it already was. */
bool deadline_remove(struct call *call, struct entry *entry, struct slice key);

/* What TTL and its kin answer for this deadline. */
int64_t deadline_in_form(const struct call *call, struct wall_time deadline,
                         enum deadline_form form);

enum deadline_condition {
    IF_NO_DEADLINE = 1 << 0,
    IF_ANY_DEADLINE = 1 << 1,
    IF_LATER = 1 << 2,
    IF_EARLIER = 1 << 3,
};

/* NX, XX, GT or LT, and 0 for any other word. */
unsigned deadline_condition_named(struct slice word);
/* `current` is NULL when there is no deadline, which counts as an infinitely late one. */
bool deadline_conditions_hold(unsigned conditions, const struct wall_time *current,
                              struct wall_time wanted);
