/* The units of one timeline, parted into sets that share no key, and put in order. */
#pragma once

#include "harness/check/checking.h"

struct item {
    struct unit *unit;
    int64_t opens; /* positions on the timeline, between which it took effect */
    int64_t closes;
    bool is_optional;   /* it may not have taken effect here at all */
    bool may_only_read; /* its reply does not rule out that it changed nothing */
    bool is_blind;      /* it leaves the same value in its one key, whatever was there */
    bool is_silent;     /* it writes one key, and its reply shows nothing of what was there */
    size_t slot;        /* which no item that overlaps it has */
};

struct point {
    struct item *item;
    bool closes;
};

struct schedule {
    struct item *items; /* by opening */
    size_t count;
    ARRAY(struct point) points; /* every opening and closing, in order */
    size_t slots;
};

/* All zeroes is an empty one. */
struct timetable {
    ARRAY(struct item) items;
    ARRAY(size_t) ends; /* of each set among the items */
};

void timetable_fill(struct timetable *timetable, struct checking *checking,
                    struct timeline *timeline);
void timetable_free(struct timetable *timetable);

/* A connection's commands run in the order sent, even when they are pipelined. */
bool item_was_sent_before(const struct facts *facts, const struct item *a, const struct item *b);

/* Replaces the contents with one of the timetable's sets. */
void schedule_arrange(struct schedule *schedule, const struct facts *facts,
                      const struct timetable *timetable, size_t set);
void schedule_free(struct schedule *schedule);
