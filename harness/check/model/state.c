#include "harness/check/model/state.h"

#include "base/macros.h"

struct state state_absent(void)
{
    return (struct state){.may_be_absent = true};
}

struct state state_unknown(void)
{
    return (struct state){
        .may_be_absent = true,
        .may_be_present = true,
        .deadline = {INT64_MIN, NO_DEADLINE},
        .since = INT64_MIN,
    };
}

static bool same_value(const struct state *a, const struct state *b)
{
    if (a->kind != b->kind || a->bytes.length != b->bytes.length || a->number != b->number) {
        return false;
    }
    return a->bytes.data == b->bytes.data || slice_equal(a->bytes, b->bytes);
}

bool state_covers(const struct state *wide, const struct state *narrow)
{
    if (narrow->may_be_absent && !wide->may_be_absent) {
        return false;
    }
    if (!narrow->may_be_present) {
        return true;
    }
    return wide->may_be_present && wide->deadline.low <= narrow->deadline.low &&
           wide->deadline.high >= narrow->deadline.high &&
           (wide->since <= narrow->since || narrow->deadline.low == NO_DEADLINE) &&
           (wide->kind == VALUE_ANY || same_value(wide, narrow));
}

void state_join(struct state *state, const struct state *other)
{
    bool may_be_absent = state->may_be_absent || other->may_be_absent;
    if (!state->may_be_present) {
        *state = *other;
    } else if (other->may_be_present) {
        if (!same_value(state, other)) {
            state->kind = VALUE_ANY;
            state->bytes = (struct slice){0};
            state->number = 0;
            state->writer = NULL;
        }
        state->deadline.low = MIN(state->deadline.low, other->deadline.low);
        state->deadline.high = MAX(state->deadline.high, other->deadline.high);
        state->since = MIN(state->since, other->since);
    }
    state->may_be_absent = may_be_absent;
}

bool state_set_add(struct state_set *set, const struct state *state)
{
    for (size_t i = 0; i < set->count; i++) {
        if (state_covers(&set->states[i], state)) {
            return false;
        }
    }
    if (set->count == STATE_SET_SIZE) {
        for (size_t i = 1; i < set->count; i++) {
            state_join(&set->states[0], &set->states[i]);
        }
        set->count = 1;
    }
    set->states[set->count++] = *state;
    return true;
}

void state_set_only(struct state_set *set, struct state state)
{
    set->count = 1;
    set->states[0] = state;
}
