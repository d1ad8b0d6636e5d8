#include "store/usage.h"

/* Above the floor, so that a new key is not the first to be evicted. */
enum {
    NEW_KEY_FREQUENCY = 5
};

static uint16_t minute_of(const struct usage_meter *meter, struct wall_time now)
{
    return (uint16_t)((now.ms - meter->epoch.ms) / 60000);
}

uint32_t usage_with_frequency(const struct usage_meter *meter, unsigned frequency,
                              struct wall_time now)
{
    return (uint32_t)minute_of(meter, now) << 8 | (uint8_t)(frequency - NEW_KEY_FREQUENCY);
}

unsigned usage_frequency(const struct usage_meter *meter, uint32_t usage, struct wall_time now)
{
    unsigned frequency = (uint8_t)(usage + NEW_KEY_FREQUENCY);
    uint16_t idle_minutes = (uint16_t)(minute_of(meter, now) - (usage >> 8));
    int64_t period = meter->settings->decay_minutes;
    unsigned decay = period == 0 ? 0 : (unsigned)(idle_minutes / period);
    return decay < frequency ? frequency - decay : 0;
}

uint32_t usage_of_new_key(const struct usage_meter *meter, struct wall_time now)
{
    return meter->counts_frequency ? usage_with_frequency(meter, NEW_KEY_FREQUENCY, now)
                                   : usage_clock(meter, now);
}

/* Each step up takes more uses than the last. */
uint32_t usage_count_one(struct usage_meter *meter, uint32_t usage, struct wall_time now)
{
    unsigned frequency = usage_frequency(meter, usage, now);
    uint64_t steps = frequency > NEW_KEY_FREQUENCY ? frequency - NEW_KEY_FREQUENCY : 0;
    uint64_t odds = steps * (uint64_t)meter->settings->log_factor + 1;
    frequency += frequency < UINT8_MAX && random_below(&meter->random, odds) == 0;
    return usage_with_frequency(meter, frequency, now);
}

uint32_t usage_idle_seconds(const struct usage_meter *meter, uint32_t usage, struct wall_time now)
{
    uint32_t idle = (usage_clock(meter, now) - usage) & USAGE_MASK;
    /* After a step back of the clock, the last use lies in the future. */
    return idle > USAGE_MASK / 2 ? 0 : idle;
}
