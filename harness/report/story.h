/* A history's events, retold for drawing: numbered faults, and each node's state over time. */
#pragma once

#include "base/buffer.h"
#include "harness/history/history.h"

enum strip {
    STRIP_ROLE,
    STRIP_CLOCK, /* while it is wrong */
    STRIP_LINK,  /* while one of its links is impaired */
    STRIP_DISK,  /* while it is faulty */
    STRIP_COUNT,
};

enum role {
    ROLE_DOWN,
    ROLE_PRIMARY,
    ROLE_REPLICA,
    ROLE_FROZEN,
};

struct span {
    int64_t start;
    int64_t end; /* TIME_NEVER if it lasts to the end */
    enum role role;
    int upstream;                      /* of a replica */
    const struct history_event *event; /* that began it; NULL if none did */
};

struct spans {
    ARRAY(struct span) list; /* by start, and never overlapping */
};

struct story {
    const struct history *history;
    int64_t start; /* of the first record */
    int64_t end;
    /* By time, all events but the routine ones. People see them numbered from 1. */
    ARRAY(size_t) faults;
    struct spans strips[HISTORY_MAX_NODES][STRIP_COUNT];
};

struct story *story_new(const struct history *history);
void story_free(struct story *story);

/* The event's number, or 0 for a routine one. */
size_t story_number(const struct story *story, size_t event);

const char *story_strip_name(enum strip strip);
/* A class of the style sheet. */
const char *story_class(enum strip strip, const struct span *span);
/* "replica of a", "5 s fast" */
void story_label(struct buffer *out, const struct story *story, enum strip strip,
                 const struct span *span);
