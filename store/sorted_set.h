/* Members in order of score, and then of name. A rank counts from 0 in that order. */
#pragma once

#include "store/view.h"

struct value *sorted_set_new(uint64_t seed);

/* Adds or moves a member. True if the name is new. The score must not be NaN. */
bool sorted_set_put(struct value *set, struct slice name, double score,
                    const struct encoding_limits *limits);
/* False if it was absent. */
bool sorted_set_remove(struct value *set, struct slice name);
/* The ranks must exist. */
void sorted_set_remove_range(struct value *set, size_t first, size_t count);

typedef bool member_test(const struct member *member, const void *target);

/* The number of members for which `precedes` holds. It must hold for a prefix of them. */
size_t sorted_set_partition(const struct value *set, member_test *precedes, const void *target);
/* Of a member that view_find gave. */
size_t sorted_set_rank(const struct value *set, const struct member *member);

/* Starts at a rank that exists. */
struct member_walk sorted_set_walk(const struct value *set, size_t rank, bool backward);
