/*
 * Every value that each key may have held in one primary's tenure, or along one link's stream. A
 * position is a time in the first case, and an offset in the second.
 */
#pragma once

#include "harness/check/facts/unit.h"

#define INHERITED INT64_MIN

struct version {
    const struct model_value *value;
    const struct unit *writer; /* NULL if there is none, or it is not known */
    const struct timeline *timeline;
    /* It was stored at no position outside these, both included. `from` may be INHERITED. */
    int64_t from;
    int64_t until;
    size_t outlasted_by; /* how many versions there are up to the last one that ends later */
};

/* A value that a key may have, which is a version or what is left of one. */
struct holding {
    const struct model_value *value;
    const struct version *version; /* NULL if nothing is known of its past */
};

typedef ARRAY(struct version *) version_array;
typedef ARRAY(struct holding) holding_array;

struct timeline {
    int node;
    int tenure; /* one of these two */
    int link;
    bool is_finished;
    bool has_wide_writes;
    const struct saving *saving; /* what its files held at its end; NULL until that is asked */
    ARRAY(version_array) keys;   /* a key has no versions until something asks about it */
};

version_array *timeline_versions(struct timeline *timeline, int key);
/* Makes a key's versions ready to be looked up. */
void timeline_arrange(version_array *versions);
/* Appends those that may have been stored somewhere between two positions, the oldest first. */
void timeline_between(const version_array *versions, int64_t low, int64_t high, holding_array *out);
void timeline_free(struct timeline *timeline);

static inline struct holding holding_unknown(void)
{
    return (struct holding){.value = model_anything()};
}

static inline const struct unit *holding_writer(const struct holding *holding)
{
    return holding->version != NULL ? holding->version->writer : NULL;
}

/* A time before which it was stored nowhere. */
static inline int64_t holding_since(const struct holding *holding)
{
    return holding_writer(holding) != NULL ? holding->version->writer->start : INT64_MIN;
}

static inline bool holding_is_inherited(const struct holding *holding)
{
    return holding->version != NULL && holding->version->from == INHERITED;
}
