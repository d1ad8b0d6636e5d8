/*
 * The list data type: a sequence of packed chunks. Indexes count from 0 at the head, and must
 * exist. An element that is passed in must not point into the list.
 */
#pragma once

#include "store/view.h"

enum list_end {
    LIST_HEAD,
    LIST_TAIL,
};

struct value *list_value_new(void);

void list_value_push(struct value *list, enum list_end end, struct slice element,
                     const struct encoding_limits *limits);
/* The element ends up at `index`, which may be the count. */
void list_value_insert(struct value *list, size_t index, struct slice element,
                       const struct encoding_limits *limits);
void list_value_remove_range(struct value *list, size_t first, size_t count,
                             const struct encoding_limits *limits);
/* Removes up to `limit` elements equal to `element`, nearest to `from` first. Returns how many. */
size_t list_value_remove_equal(struct value *list, enum list_end from, struct slice element,
                               size_t limit, const struct encoding_limits *limits);

struct slice list_value_at(const struct value *list, size_t index);
struct member_walk list_value_walk(const struct value *list, size_t index, bool backward);
