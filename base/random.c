#include "base/random.h"

#include <string.h>
#include <xxhash.h>

#include "base/contract.h"

struct random random_stream(uint64_t seed, const char *purpose)
{
    return (struct random){XXH3_64bits_withSeed(purpose, strlen(purpose), seed)};
}

uint64_t random_below(struct random *random, uint64_t bound)
{
    REQUIRE(bound > 0);
    return random_next(random) % bound;
}

int64_t random_between(struct random *random, int64_t low, int64_t high)
{
    REQUIRE(low <= high);
    return (int64_t)((uint64_t)low + random_below(random, (uint64_t)high - (uint64_t)low + 1));
}

double random_fraction(struct random *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

bool random_chance(struct random *random, double probability)
{
    return random_fraction(random) < probability;
}
