#include "harness/tools/diff/state.h"

#include <xxhash.h>

#include "base/clock.h"
#include "harness/history/describe.h"

/* One node's state, and the other's. */
struct view {
    char name;
    char other_name;
    const struct key_state *state;
    const struct key_state *other;
    struct buffer *detail;
};

static struct view reversed(struct view view)
{
    return (struct view){view.other_name, view.name, view.other, view.state, view.detail};
}

static bool exists(const struct key_state *state)
{
    return state->type[0] != '\0';
}

static bool is_due(int64_t deadline_ms, int64_t now_ms)
{
    return deadline_ms != NO_DEADLINE && deadline_ms <= now_ms;
}

void append_gap(struct buffer *out, int64_t from_ms, int64_t to_ms)
{
    double gap_us = ((double)to_ms - (double)from_ms) * MILLISECOND;
    describe_duration(out, (int64_t)MIN(MAX(gap_us, -0x1p62), 0x1p62));
}

/* The view's node has something that the other does not show. */
static enum difference judge_absence(struct view view, int64_t deadline_ms)
{
    if (is_due(deadline_ms, view.other->after_ms) &&
        !is_due(deadline_ms, view.state->before_ms - 1)) {
        buffer_printf(view.detail, "expired by %c's clock, and has ", view.other_name);
        append_gap(view.detail, view.state->before_ms, deadline_ms);
        buffer_printf(view.detail, " left by %c's", view.name);
        return DIFFERENCE_SKEW;
    }
    buffer_printf(view.detail, "on %c, and missing on %c", view.name, view.other_name);
    return DIFFERENCE_DIVERGED;
}

static enum difference judge_deadlines(struct view view, int64_t mine_ms, int64_t other_ms)
{
    if (mine_ms == other_ms) {
        return DIFFERENCE_NONE;
    }
    if (mine_ms < other_ms) {
        return judge_deadlines(reversed(view), other_ms, mine_ms);
    }
    if (other_ms == NO_DEADLINE) {
        buffer_printf(view.detail, "has a TTL on %c, and none on %c", view.name, view.other_name);
        return DIFFERENCE_DIVERGED;
    }
    bool is_estimated = view.state->error_ms + view.other->error_ms > 0;
    int64_t error_ms = MAX(view.state->error_ms + view.other->error_ms, ESTIMATE_ERROR_MS);
    if (is_estimated && mine_ms - other_ms <= error_ms) {
        return DIFFERENCE_NONE;
    }
    buffer_append_text(view.detail, "expires ");
    append_gap(view.detail, other_ms, mine_ms);
    buffer_printf(view.detail, " later on %c than on %c", view.name, view.other_name);
    /* A server too old to tell a deadline also sends its replicas TTLs in place of deadlines. */
    int64_t skew_ms = view.state->after_ms - view.other->after_ms;
    if (is_estimated && llabs(mine_ms - other_ms - MAX(skew_ms, 0)) <= error_ms) {
        buffer_append_text(view.detail, ", as their clocks differ by that much");
        return DIFFERENCE_SKEW;
    }
    return DIFFERENCE_DIVERGED;
}

static enum difference judge_digests(struct view view, uint64_t mine, uint64_t other)
{
    buffer_append_text(view.detail, mine != other ? "the values differ" : "");
    return mine != other ? DIFFERENCE_DIVERGED : DIFFERENCE_NONE;
}

/* Either may be NULL. */
static enum difference judge_element(struct view view, const struct element *mine,
                                     const struct element *other)
{
    if (mine == NULL || other == NULL) {
        return mine != NULL ? judge_absence(view, mine->deadline_ms)
                            : judge_absence(reversed(view), other->deadline_ms);
    }
    if (mine->is_unknown || other->is_unknown) {
        return DIFFERENCE_NONE;
    }
    enum difference difference = judge_digests(view, mine->digest, other->digest);
    return difference != DIFFERENCE_NONE
               ? difference
               : judge_deadlines(view, mine->deadline_ms, other->deadline_ms);
}

static const struct element *element_at(const struct key_state *state, size_t index)
{
    return index < state->elements.count ? &state->elements.items[index] : NULL;
}

static void blame_element(struct view view, const struct element *element, struct buffer *why)
{
    struct slice type = slice_of(view.state->type);
    buffer_clear(view.detail);
    buffer_append_text(view.detail, slice_is(type, "hash")             ? "field "
                                    : slice_is_among(type, "set zset") ? "member "
                                                                       : "");
    describe_bytes(view.detail, element->name);
    buffer_printf(view.detail, ": %s", buffer_text(why));
}

/* The worst difference between two elements of one name. */
static enum difference judge_elements(struct view view, enum difference worst)
{
    struct buffer why = {0};
    struct view inner = view;
    inner.detail = &why;
    for (size_t i = 0, j = 0; worst != DIFFERENCE_DIVERGED;) {
        const struct element *mine = element_at(view.state, i);
        const struct element *other = element_at(view.other, j);
        if (mine == NULL && other == NULL) {
            break;
        }
        int order = mine == NULL ? 1 : other == NULL ? -1 : slice_compare(mine->name, other->name);
        buffer_clear(&why);
        enum difference difference =
            judge_element(inner, order <= 0 ? mine : NULL, order >= 0 ? other : NULL);
        if (difference < worst) {
            worst = difference;
            blame_element(view, order <= 0 ? mine : other, &why);
        }
        i += order <= 0;
        j += order >= 0;
    }
    buffer_free(&why);
    return worst;
}

/* A key ends with its last field, if that is sooner than its own deadline. */
static int64_t lifespan_of(const struct key_state *state)
{
    int64_t last_ms = NO_DEADLINE;
    ARRAY_EACH(element, &state->elements) {
        if (element->deadline_ms == NO_DEADLINE) {
            return state->deadline_ms;
        }
        last_ms = MAX(last_ms, element->deadline_ms);
    }
    return last_ms == NO_DEADLINE || is_due(state->deadline_ms, last_ms) ? state->deadline_ms
                                                                         : last_ms;
}

static enum difference judge(struct view view)
{
    const struct key_state *mine = view.state;
    const struct key_state *other = view.other;
    if (!exists(mine)) {
        return exists(other) ? judge(reversed(view)) : DIFFERENCE_NONE;
    }
    if (!exists(other)) {
        return judge_absence(view, lifespan_of(mine));
    }
    if (strcmp(mine->type, other->type) != 0) {
        buffer_printf(view.detail, "a %s on %c, and a %s on %c", mine->type, view.name, other->type,
                      view.other_name);
        return DIFFERENCE_DIVERGED;
    }
    if (mine->is_opaque || other->is_opaque) {
        return judge_deadlines(view, mine->deadline_ms, other->deadline_ms);
    }
    enum difference difference = judge_digests(view, mine->digest, other->digest);
    if (difference == DIFFERENCE_NONE) {
        difference = judge_deadlines(view, mine->deadline_ms, other->deadline_ms);
    }
    return judge_elements(view, difference);
}

enum difference states_compare(const struct key_state *a, const struct key_state *b,
                               struct buffer *detail)
{
    struct buffer text = {0};
    enum difference difference = judge((struct view){'A', 'B', a, b, &text});
    if (detail != NULL) {
        buffer_append(detail, buffer_slice(&text));
    }
    buffer_free(&text);
    return difference;
}

uint64_t state_fingerprint(const struct key_state *state)
{
    /* An estimate wavers from one reading to the next. */
    int64_t deadline = state->error_ms > 0 ? state->deadline_ms != NO_DEADLINE : state->deadline_ms;
    uint64_t hash = XXH3_64bits_withSeed(state->type, strlen(state->type), state->digest);
    hash = XXH3_64bits_withSeed(&deadline, sizeof deadline, hash);
    ARRAY_EACH(element, &state->elements) {
        uint64_t rest[] = {element->digest, (uint64_t)element->deadline_ms};
        hash = XXH3_64bits_withSeed(element->name.data, element->name.length, hash);
        hash = XXH3_64bits_withSeed(rest, sizeof rest, hash);
    }
    return hash;
}

bool states_hide_values(const struct key_state *a, const struct key_state *b)
{
    return exists(a) && exists(b) && (a->is_opaque || b->is_opaque) &&
           (a->digest != b->digest || a->digest == 0);
}
