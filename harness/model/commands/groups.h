/* The table of commands comes in groups, each at the end of the file that models them. */
#pragma once

#include "harness/model/deadline.h"

struct model_group {
    const struct model_command *commands;
    size_t count;
};

#define MODEL_GROUP(name, rows) const struct model_group name = {rows, COUNT_OF(rows)}

extern const struct model_group model_strings, model_numbers, model_bits, model_subsequences,
    model_keys, model_databases, model_deadlines, model_dumps, model_hashes, model_field_deadlines,
    model_lists, model_pops, model_sets, model_sorted_sets, model_sorted_ranges, model_combinations,
    model_samples, model_sorting, model_streams, model_consumer_groups, model_claims,
    model_removals, model_group_reports, model_scripts, model_others;

/* What several groups share. */

/* An option in two pairs of brackets is drawn less often, as the model cannot follow it. */
#define EXPIRY_SYNTAX "<EX|PX|EXAT|PXAT> time"

int take_db(struct execution *run);

/* What follows the cursor in SCAN and its kin. */
struct scan_options {
    struct slice pattern;
    struct slice type; /* `data` is NULL for any */
    bool has_no_values;
    bool is_whole; /* it started at the beginning, and the reply says that it reached the end */
};

/* Takes the cursor too. */
struct scan_options take_scan_options(struct execution *run);

/* LLEN and its kin. */
struct answer run_size(struct execution *run);
/* SREM and ZREM. */
struct answer run_remove(struct execution *run);
/* The string that the key holds, or nil. An opaque one becomes what was shown. */
struct answer string_show(struct execution *run, struct key *key, const struct resp_value *shown);
/* Writes a string, and keeps the deadline. */
void string_update(struct execution *run, struct key *key, struct slice bytes);
/* Of a key that is not opaque. An absent one is empty. */
struct slice string_of(const struct key *key);
/* Writes a copy of it, padded with zeroes, and returns that to be edited. */
char *string_edit(struct execution *run, struct key *key, uint64_t least_length);
/* Of two indexes as GETRANGE reads them. */
struct places string_places(int64_t first, int64_t last, size_t size);

/* The list, ordered or not, of the names at those places, with their values or scores if asked. */
struct answer elements_show(struct execution *run, const struct rope *items, struct places places,
                            unsigned how);
enum {
    SHOW_NAMES = 1 << 0,
    SHOW_VALUES = 1 << 1,
    SHOW_SCORES = 1 << 2,
    SHOW_REVERSED = 1 << 3,
    SHOW_UNORDERED = 1 << 4,
};

static inline struct places places_of_all(const struct rope *items)
{
    return (struct places){0, rope_size(items)};
}

/* Makes an opaque collection what the reply, which lists all of it, showed. False if that cannot be
 * so. Without a reply, the command stops. */
bool elements_learn(struct execution *run, struct key *key);

/* The sum of two numbers as INCRBY and INCRBYFLOAT store it, in memory that is kept. */
struct slice number_add(struct execution *run, struct slice old, int64_t amount, int64_t *sum);
struct slice number_add_float(struct execution *run, struct slice old, struct slice amount,
                              const struct resp_value *shown);
