/*
 * How recently or how often a key is used, in an entry's 24 bits of `usage`. Times count from the
 * meter's epoch, and 0 means "as if stored then", which is right for a key that was loaded.
 */
#pragma once

#include "base/clock.h"
#include "base/random.h"

struct usage_settings {
    int64_t log_factor;
    int64_t decay_minutes;
};

struct usage_meter {
    bool counts_frequency;
    const struct usage_settings *settings;
    struct wall_time epoch;
    struct random random;
};

enum {
    USAGE_MASK = (1 << 24) - 1
};

static inline uint32_t usage_clock(const struct usage_meter *meter, struct wall_time now)
{
    return (uint32_t)((now.ms - meter->epoch.ms) / 1000) & USAGE_MASK;
}

uint32_t usage_of_new_key(const struct usage_meter *meter, struct wall_time now);
uint32_t usage_count_one(struct usage_meter *meter, uint32_t usage, struct wall_time now);

static inline uint32_t usage_touch(struct usage_meter *meter, uint32_t usage, struct wall_time now)
{
    return meter->counts_frequency ? usage_count_one(meter, usage, now) : usage_clock(meter, now);
}

uint32_t usage_idle_seconds(const struct usage_meter *meter, uint32_t usage, struct wall_time now);
/* From 0 to 255, on a logarithmic scale. */
unsigned usage_frequency(const struct usage_meter *meter, uint32_t usage, struct wall_time now);
/* The usage that reads back as `frequency`. */
uint32_t usage_with_frequency(const struct usage_meter *meter, unsigned frequency,
                              struct wall_time now);
