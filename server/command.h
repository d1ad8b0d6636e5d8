/*
 * The command table, which drives dispatch, admission, propagation, COMMAND, HELP and the
 * reference page. Each file in server/commands/ ends with its group of rows.
 */
#pragma once

#include <stdint.h>

#include "base/buffer.h"

struct call;

/* In the order in which COMMAND lists them. */
enum command_flag {
    COMMAND_WRITE = 1 << 0,
    COMMAND_READONLY = 1 << 1, /* reads keys */
    COMMAND_DENY_OOM = 1 << 2, /* may take more memory */
    COMMAND_ADMIN = 1 << 3,
    COMMAND_PUBSUB = 1 << 4,
    COMMAND_NO_SCRIPT = 1 << 5,
    COMMAND_BLOCKING = 1 << 6,
    COMMAND_LOADING = 1 << 7, /* allowed while loading */
    COMMAND_STALE = 1 << 8,   /* allowed on a replica whose link is down */
    COMMAND_FAST = 1 << 9,
    COMMAND_NO_AUTH = 1 << 10,
    COMMAND_NO_MULTI = 1 << 11,
    COMMAND_ALLOW_BUSY = 1 << 12,
    /* COMMAND does not list these. */
    COMMAND_MAY_REPLICATE = 1 << 13, /* may have effects, though it is not a write */
    COMMAND_NOT_QUEUED = 1 << 14,    /* runs at once inside MULTI */
    COMMAND_RUNS_QUEUE = 1 << 15,    /* is admitted by the flags of the queued commands */
    COMMAND_WHILE_SUBSCRIBED = 1 << 16,
    COMMAND_SECRET = 1 << 17,  /* its arguments may hold a password */
    COMMAND_GUARDED = 1 << 18, /* by enable-debug-command */

    COMMAND_ANY_STATE = COMMAND_LOADING | COMMAND_STALE,
};

/* The flags of two commands that run as one: either's demands, and what both are allowed. */
static inline unsigned command_flags_combine(unsigned a, unsigned b)
{
    const unsigned allowances = COMMAND_ANY_STATE | COMMAND_ALLOW_BUSY | COMMAND_NO_AUTH;
    return ((a | b) & ~allowances) | (a & b);
}

/* Which arguments are keys. */
struct key_range {
    int first; /* 0 for none */
    int last;  /* negative to count from the end */
    int step;
    int count_at; /* if not 0, this argument says how many more keys follow it, `step` apart */
};

#define NO_KEYS                                                                                    \
    {                                                                                              \
        0                                                                                          \
    }
#define ONE_KEY                                                                                    \
    {                                                                                              \
        1, 1, 1, 0                                                                                 \
    }
#define SECOND_IS_KEY                                                                              \
    {                                                                                              \
        2, 2, 1, 0                                                                                 \
    }
#define TWO_KEYS                                                                                   \
    {                                                                                              \
        1, 2, 1, 0                                                                                 \
    }
#define ALL_KEYS                                                                                   \
    {                                                                                              \
        1, -1, 1, 0                                                                                \
    }
#define COUNTED_KEYS(at)                                                                           \
    {                                                                                              \
        0, 0, 1, at                                                                                \
    }
/* The first half of what follows the word STREAMS. */
#define STREAM_KEYS COUNTED_KEYS(-1)

struct command {
    const char *name; /* in lower case; "config|get" for a subcommand */
    void (*run)(struct call *call);
    int arity; /* counting the name; -n means at least n */
    unsigned flags;
    struct key_range keys;
    const char *syntax; /* of the arguments */
    const char *summary;
};

struct command_group {
    const char *title;
    const struct command *commands;
    size_t count;
};

#define COMMAND_GROUP(title, rows)                                                                 \
    {                                                                                              \
        title, rows, COUNT_OF(rows)                                                                \
    }

extern const struct command_group *const command_groups[];
extern const size_t command_group_count;

/* A node's index of the table. */
struct command_index {
    struct command_slot *slots;
};

struct command_stats {
    uint64_t calls;
    int64_t total_us;
    uint64_t rejections;
    uint64_t failures;
};

struct command_slot {
    const struct command *command;
    struct command_stats stats;
    bool has_subcommands;
    bool is_subcommand;
};

void command_index_build(struct command_index *index);
void command_index_free(struct command_index *index);

/* By full name, in any letter case. NULL when there is none. */
struct command_slot *command_find(const struct command_index *index, struct slice name);
/* The command or subcommand that these arguments ask for, or NULL. */
struct command_slot *command_resolve(const struct command_index *index, const struct slice *args,
                                     size_t count);

static inline bool command_accepts_count(const struct command *command, size_t count)
{
    return command->arity >= 0 ? count == (size_t)command->arity : count >= (size_t)-command->arity;
}

/* Where the keys of one request are: some at fixed places, and then some that it counts itself. */
struct key_places {
    size_t first_fixed;
    size_t fixed;
    size_t first_counted;
    size_t counted;
    size_t step;
};

/* For a request of the right arity. False if its other arguments leave that unclear. */
bool command_find_keys(const struct command *command, const struct slice *args, size_t count,
                       struct key_places *places);

/* The index among the arguments of key number `i`, from 0 to `fixed + counted`. */
static inline size_t key_place(const struct key_places *places, size_t i)
{
    return i < places->fixed ? places->first_fixed + i * places->step
                             : places->first_counted + (i - places->fixed) * places->step;
}

/* Whether `command` is "parent|something". */
bool command_is_under(const struct command *command, const struct command *parent);

/* Appends "CONFIG GET pattern..." or the like. */
void command_append_usage(struct buffer *out, const struct command *command);

/* Every row in turn: `struct command_walk walk = {0};` NULL at the end. */
struct command_walk {
    size_t group;
    size_t row;
};

const struct command *command_walk_next(struct command_walk *walk);

/* The Redis feature that a command which we lack belongs to, or NULL if it is simply unknown. */
const char *command_unsupported_feature(struct slice name);
