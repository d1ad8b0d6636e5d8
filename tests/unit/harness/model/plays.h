/* Tables of lines for model_rig_play, each of which starts from an empty keyspace. */
#pragma once

#include <criterion/criterion.h>

#include "tests/support/model_rig.h"
#include "tests/support/render.h"

/* The commands, the last without its reply, and a right and a wrong reply to that one. */
struct play {
    const char *line;
    const char *right;
    const char *wrong;
};

/* `later` may be NULL. It runs while the clock is that far past the start. */
enum rig_verdict play_in_time(const char *first, struct range later_ms, const char *later);
enum rig_verdict play(const char *line);
void expect_plays(const struct play *plays, size_t count);
