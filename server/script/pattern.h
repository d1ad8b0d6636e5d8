/* Lua 5.1's patterns. Lua's own matcher recurses without a bound, and cannot be interrupted. */
#pragma once

#include "server/script/interpreter.h"

#define NO_MATCH SIZE_MAX

enum {
    MOST_CAPTURES = 32,
    INLINE_CHOICES = 32,
};

struct capture {
    size_t start;
    size_t end;
    bool is_position;
};

/* Which captures exist. Their places need no saving, as a pattern sets each only once. */
struct capture_state {
    unsigned count;
    uint32_t unclosed; /* a bit for each */
};

/* A repeated item that could still take another number of characters. */
struct choice {
    const char *item;
    const char *quantifier;
    size_t at;    /* where its characters end now */
    size_t least; /* and the earliest place where they may */
    struct capture_state captures;
};

struct matcher {
    lua_State *lua;
    struct slice text;
    const char *pattern;

    const char *next; /* in the pattern */
    size_t at;        /* in the text */
    size_t work;
    struct capture_state state;
    struct capture captures[MOST_CAPTURES];
    struct choice *choices;
    size_t choice_count;
    struct choice inline_choices[INLINE_CHOICES];
};

/* The pattern ends at its first NUL. This may push a value, which must stay while it is used. */
void matcher_init(struct matcher *matcher, lua_State *lua, struct slice text, const char *pattern);
/* Where the match that begins at `start` ends, or NO_MATCH. A bad pattern raises an error. */
size_t matcher_try(struct matcher *matcher, size_t start);

/* Of the match just found, which began at `start`. With no captures, number 0 is all of it. */
void matcher_push_capture(const struct matcher *matcher, unsigned index, size_t start);
/* Pushes the first `least` of them, or all if there are more. Returns how many. */
int matcher_push_captures(const struct matcher *matcher, unsigned least, size_t start);
