/* The ways in which a plan can be made a little simpler. */
#pragma once

#include "harness/scenario/scenario.h"

struct edit {
    void (*make)(struct scenario *plan, const struct edit *edit);
    size_t at;
    size_t detail;
};

typedef ARRAY(struct edit) edit_list;

/* The boldest first. Each changes something, so making them over and over comes to an end. */
edit_list edits_of(const struct scenario *plan);

/* Joins sleeps, and drops the steps that cannot work, such as the start after a dropped kill. */
void edit_tidy(struct scenario *plan);
/* Tidies it afterwards. */
void edit_apply(struct scenario *plan, const struct edit *edit);
