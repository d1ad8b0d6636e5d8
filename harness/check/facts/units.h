/* Turns the records of a history into units. */
#pragma once

#include "harness/check/facts/facts.h"

typedef ARRAY(struct model_call) call_array;

/* Each in the file of its name, and to be called in this order. */
void units_read_operations(struct facts *facts);
void units_read_streams(struct facts *facts);
void units_read_listings(struct facts *facts);

/* One that a client's node ran between these times, with no calls yet. */
struct unit unit_at(const struct facts *facts, int node, int64_t start, int64_t end);

/*
 * Makes a unit of `shell` and the calls, whose `command` is NULL where the model has none. Returns
 * NULL if they have nothing to do with keys.
 */
struct unit *unit_new(struct facts *facts, const struct unit *shell, const call_array *calls);
/* What `whole` does to, or shows of, one key. With `call` NULL, it leaves the key unknown. */
struct unit *unit_new_part(struct facts *facts, const struct unit *whole, int key,
                           const struct model_call *call);
/* Returns false if it has the key already. */
bool unit_add_key(struct facts *facts, struct unit *unit, int key);

/* Follows a SELECT. Returns false for any other command. */
bool unit_selects(const struct slice *args, size_t count, int *db);

/* In scripts.c. Tells the model of every script that the history shows. */
void scripts_gather(struct facts *facts);
/* Gives each script that may change databases its keys in all that are in use. Which of them it
 * reaches depends on values that it may meet long after the search has taken it up. */
void scripts_add_other_databases(struct facts *facts);
enum script_reach script_reach_of(const struct facts *facts, const struct model_call *call);
