/* What Sentinels and Cluster mode ask of a scenario. */
#pragma once

#include "harness/scenario/scenario.h"

/* A directive that starts with this is for the Sentinels, and not for the nodes. */
#define SENTINEL_PREFIX "sentinel-"

static inline bool setting_is_for_sentinels(const char *name)
{
    return slice_starts_with(slice_of(name), SENTINEL_PREFIX);
}

/* These refuse what cannot work, and say what to do instead. */
bool topology_check(const struct scenario *scenario, struct error *error);
bool topology_check_step(const struct scenario *scenario, const struct step *step,
                         struct error *error);
