/* Seeded random streams (SplitMix64). Not for secrets: take those from host_entropy. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct random {
    uint64_t state;
};

/* A stream of its own for each purpose, so that drawing more from one leaves the others alone. */
struct random random_stream(uint64_t seed, const char *purpose);

static inline uint64_t random_next(struct random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

/* From 0 to `bound` - 1. */
uint64_t random_below(struct random *random, uint64_t bound);
/* From `low` to `high`, both included. */
int64_t random_between(struct random *random, int64_t low, int64_t high);
/* At least 0 and less than 1. */
double random_fraction(struct random *random);
bool random_chance(struct random *random, double probability);
