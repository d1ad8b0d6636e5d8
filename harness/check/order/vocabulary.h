/*
 * Shortcuts for a busy key that is used as a plain register, when its versions are of no interest.
 *
 * No reply can tell apart the values that nobody reads, so they count as one. That keeps the orders
 * of appends from multiplying. Nor does it matter which of two equal writes comes first.
 */
#pragma once

#include "harness/check/order/schedule.h"

struct vocabulary {
    bool allows_twins;
    const struct model_value *unread; /* NULL if the shortcut does not apply */
    ARRAY(struct slice) values;       /* that were read, sorted */
};

/* Replaces the contents. With `schedule` NULL, no shortcut applies. */
void vocabulary_build(struct vocabulary *vocabulary, const struct facts *facts,
                      const struct schedule *schedule);
void vocabulary_free(struct vocabulary *vocabulary);

/* The value itself, if some value that was read starts with it. */
const struct model_value *vocabulary_simplify(const struct vocabulary *vocabulary,
                                              const struct model_value *value);
bool vocabulary_has_twins(const struct vocabulary *vocabulary, const struct item *a,
                          const struct item *b);

static inline bool vocabulary_is_unread(const struct vocabulary *vocabulary,
                                        const struct holding *holding)
{
    return vocabulary->unread != NULL && holding->value == vocabulary->unread;
}
