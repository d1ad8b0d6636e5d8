/* One turn of a client: a move's commands, with their placeholders filled in. */
#pragma once

#include "harness/workload/keys.h"

struct turn {
    const struct move *move;
    struct target target;
    struct key_pool *pool;
    struct random *random;
    struct generator *generator; /* or NULL */
    int64_t epoch_us;            /* true Unix time when `now` was 0 */
    int64_t now;
    int64_t ttl_us;
    int client; /* these two make $value */
    int64_t serial;
    struct slice seen;
    struct slice token;
    int values; /* how many the generator has made in this turn */
    struct {
        int db;
        int64_t number;
    } last; /* $last */
};

enum {
    TURN_MAX_WORDS = 64
};

struct turn_command {
    struct slice args[TURN_MAX_WORDS];
    size_t count;
    uint64_t keys; /* a bit for each word that the generator drew as a key */
    struct buffer storage;
    size_t ended; /* how much of the storage belongs to whole words */
};

/* A word is whatever was appended to the storage since the last. The words can be read once the
 * command is finished. */
void turn_command_begin(struct turn_command *command);
void turn_command_end_word(struct turn_command *command);
void turn_command_add(struct turn_command *command, struct slice word);
void turn_command_finish(struct turn_command *command);

bool move_names_ttl(const struct move *move);

void turn_append_key(const struct turn *turn, int64_t number, struct buffer *out);
void turn_append_value(const struct turn *turn, struct buffer *out);

/* Replaces `command` with the one that `text` spells. A TTL in it is noted in the pool. */
void turn_spell(const struct turn *turn, struct slice text, struct turn_command *command);
