/*
 * Draws commands from the model's table, for the moves that ask for one:
 *
 *   @read, @write, @block   any command of that sort that suits the turn's key
 *   @fill, @expire          one that adds to the key, and one that gives it or a field a TTL
 *   @script, @read-script   a script that calls a few drawn commands
 *   @follow, @show          SELECT the database that the last command wrote to, and read the key
 * there
 *   @elsewhere              SELECT another database
 *
 * Each workload draws a few types and favours some commands, which then meet far more often than
 * they would if all were equally likely.
 */
#pragma once

#include "harness/workload/availability.h"
#include "harness/workload/turn.h"

/* Keys that are meant to hold one type and to live in one database. */
struct key_group {
    enum model_type type;
    int db;
    bool is_uniform;       /* its members are numbers, and its scores are all 0 */
    struct buffer payload; /* the last that DUMP gave */
    int64_t recent_ids[4]; /* the times of the last stream entries, the newest first */
};

/* Whether the command is ever drawn. */
bool generator_draws(const struct model_command *command);

/* The command that reads the whole of a key of that type, in which $last stands for the key. */
struct slice generator_show(enum model_type type);

struct generator *generator_new(size_t keys, struct random random,
                                const struct availability *availability);
void generator_free(struct generator *generator);

struct key_group *generator_group(const struct turn *turn);
int generator_database_count(const struct turn *turn);
/* Mostly that of the key's group. */
int generator_database(const struct turn *turn);
/* The number of another key, mostly one of the same group. */
int64_t generator_peer(const struct turn *turn);

/* Replaces `command` with one for `request`, such as "@read". */
void generator_spell(struct turn *turn, struct slice request, struct turn_command *command);
