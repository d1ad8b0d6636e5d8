/* One turn of a client: a move's commands, with their placeholders filled in. */
#pragma once

#include "harness/workload/keys.h"

struct turn {
    const struct move *move;
    struct target target;
    struct key_pool *pool;
    struct random *random;
    int64_t now;
    int64_t ttl_us;
    int client; /* these two make $value */
    int64_t serial;
    struct slice seen;
    struct slice token;
};

enum {
    TURN_MAX_WORDS = 12
};

struct turn_command {
    struct slice args[TURN_MAX_WORDS];
    size_t count;
    struct buffer storage;
};

bool move_names_ttl(const struct move *move);

void turn_append_value(const struct turn *turn, struct buffer *out);

/* Replaces `command` with the one that `text` spells. A TTL in it is noted in the pool. */
void turn_spell(const struct turn *turn, struct slice text, struct turn_command *command);
