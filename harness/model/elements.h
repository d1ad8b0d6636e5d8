/* What a collection holds. Edits change the small struct, and leave the ropes that it had whole. */
#pragma once

#include "harness/model/rope.h"
#include "harness/model/text.h"
#include "harness/model/value.h"

/* A list's element, a member or a field. */
struct element {
    struct rope_item item;
    struct slice name;
    struct slice value; /* of a field */
    double score;
};

struct field_deadline {
    struct element element; /* the field's name */
    struct model_deadline deadline;
};

struct model_elements {
    const struct rope *items; /* a list's in its order, any other's by name */
    union {
        struct {
            const struct rope *by_score;
            uint64_t minus_zeroes; /* a hash of which members have that score */
        };
        struct {
            const struct rope *deadlines; /* by the name of the field */
            const struct rope *by_deadline;
            size_t unreaped; /* how many due fields were taken out that a server may still count */
        };
        const struct stream_state *stream;
    };
};

const struct element *element_new(struct pool *pool, struct slice name, struct slice value,
                                  double score);

/* These work on any rope of structs that begin with an element, in the order of their names. */
size_t names_rank(const struct rope *names, struct slice name);
const void *names_find(const struct rope *names, struct slice name);
const struct rope *names_put(struct pool *pool, const struct rope *names, const void *element);
const struct rope *names_remove(struct pool *pool, const struct rope *names, struct slice name);

static inline const struct element *element_at(const struct rope *rope, size_t index)
{
    return rope_at(rope, index);
}

/* Each of the following returns whether the name was there before. */
bool members_add(struct pool *pool, struct model_elements *set, struct slice member);
bool members_remove(struct pool *pool, struct model_elements *set, struct slice member);

bool scores_put(struct pool *pool, struct model_elements *set, struct slice member, double score);
bool scores_remove(struct pool *pool, struct model_elements *set, struct slice member);
size_t scores_rank(const struct model_elements *set, const struct element *member);

/* It keeps the field's deadline. */
bool fields_put(struct pool *pool, struct model_elements *hash, struct slice name,
                struct slice value);
bool fields_remove(struct pool *pool, struct model_elements *hash, struct slice name);
struct model_deadline fields_deadline(const struct model_elements *hash, struct slice name);
void fields_set_deadline(struct pool *pool, struct model_elements *hash, struct slice name,
                         struct model_deadline deadline);

#define DEADLINE_NONE ((struct model_deadline){.ms = {NO_DEADLINE, NO_DEADLINE}})
#define DEADLINE_UNKNOWN ((struct model_deadline){.ms = {-FAR_AWAY, NO_DEADLINE}})

static inline bool deadline_equal(const struct model_deadline *a, const struct model_deadline *b)
{
    return a->ms.low == b->ms.low && a->ms.high == b->ms.high && a->origin == b->origin &&
           a->is_relative == b->is_relative;
}
