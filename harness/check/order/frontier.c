#include "harness/check/order/frontier.h"

enum {
    ROOM_FOR_VALUES = 64, /* merging two values forgets both, so a new one may go past the width */
};

static bool value_covers(const struct model_value *wide, const struct model_value *narrow)
{
    return wide == narrow || model_value_covers(wide, narrow);
}

static bool holdings_cover(const struct frontier *frontier, const struct path *wide,
                           const struct path *narrow)
{
    const struct holding *a = path_holdings(wide, frontier->rules);
    const struct holding *b = path_holdings(narrow, frontier->rules);
    for (size_t i = 0; i < frontier->key_count; i++) {
        if (!value_covers(a[i].value, b[i].value)) {
            return false;
        }
    }
    return true;
}

static bool path_covers(const struct frontier *frontier, const struct path *wide,
                        const struct path *narrow)
{
    const uint64_t *a = path_must(wide);
    const uint64_t *b = path_must(narrow);
    for (size_t i = 0, may = frontier->rules->words; i < frontier->rules->words; i++, may++) {
        if ((a[i] & ~b[i]) | (b[may] & ~a[may])) {
            return false;
        }
    }
    return holdings_cover(frontier, wide, narrow);
}

bool frontier_covers(const struct frontier *frontier, const struct path *path)
{
    frontier->rules->steps += frontier->count + frontier->rules->words;
    for (size_t i = 0; i < frontier->count; i++) {
        if (path_covers(frontier, frontier_at(frontier, i), path)) {
            return true;
        }
    }
    return false;
}

struct path *frontier_append(struct frontier *frontier, const struct path *path)
{
    size_t size = path_size(frontier);
    frontier->paths =
        array_reserve(frontier->paths, &frontier->room, (frontier->count + 1) * size, 1);
    struct path *added = frontier_at(frontier, frontier->count++);
    return path != NULL ? memcpy(added, path, size) : memset(added, 0, size);
}

static void remove_at(struct frontier *frontier, size_t index)
{
    frontier->count--;
    memmove(frontier_at(frontier, index), frontier_at(frontier, frontier->count),
            path_size(frontier));
}

/* Few obligations and many options are best. */
static int64_t promise_of(const struct frontier_rules *rules, const struct path *path)
{
    int64_t promise = 0;
    for (size_t i = 0; i < rules->words; i++) {
        promise += __builtin_popcountll(path_may(path, rules)[i]) -
                   4 * __builtin_popcountll(path_must(path)[i]);
    }
    return promise;
}

static void drop_worst(struct frontier *frontier)
{
    size_t worst = 0;
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < frontier->count; i++) {
        int64_t promise = promise_of(frontier->rules, frontier_at(frontier, i));
        if (promise <= least) {
            least = promise;
            worst = i;
        }
    }
    remove_at(frontier, worst);
    frontier->rules->overflows++;
}

static int64_t distance(const struct frontier *frontier, const struct path *a, const struct path *b)
{
    int64_t bits = holdings_cover(frontier, a, b) ? 0 : INT32_MAX;
    for (size_t i = 0; i < 2 * frontier->rules->words; i++) {
        bits += __builtin_popcountll(path_must(a)[i] ^ path_must(b)[i]);
    }
    return bits;
}

static void merge_last_into(struct frontier *frontier, struct path *path)
{
    const struct frontier_rules *rules = frontier->rules;
    const struct path *last = frontier_at(frontier, --frontier->count);
    for (size_t i = 0; i < rules->words; i++) {
        path_must(path)[i] &= path_must(last)[i];
        path_may(path, rules)[i] |= path_may(last, rules)[i];
    }
    for (size_t i = 0; i < frontier->key_count; i++) {
        struct holding *kept = &path_holdings(path, rules)[i];
        struct holding other = path_holdings(last, rules)[i];
        if (!value_covers(kept->value, other.value)) {
            *kept = value_covers(other.value, kept->value) ? other : holding_unknown();
        }
    }
}

static void merge_last(struct frontier *frontier)
{
    const struct path *last = frontier_at(frontier, frontier->count - 1);
    struct path *nearest = frontier_at(frontier, 0);
    int64_t least = INT64_MAX;
    for (size_t i = 0; i + 1 < frontier->count; i++) {
        int64_t gap = distance(frontier, frontier_at(frontier, i), last);
        if (gap < least) {
            least = gap;
            nearest = frontier_at(frontier, i);
        }
    }
    if (least < INT32_MAX || frontier->count > frontier->rules->width + ROOM_FOR_VALUES) {
        merge_last_into(frontier, nearest);
        frontier->rules->overflows++;
    }
}

void frontier_add(struct frontier *frontier, const struct path *path)
{
    struct frontier_rules *rules = frontier->rules;
    if (frontier_covers(frontier, path)) {
        return;
    }
    for (size_t i = frontier->count; i-- > 0;) {
        if (path_covers(frontier, path, frontier_at(frontier, i))) {
            remove_at(frontier, i);
        }
    }
    frontier_append(frontier, path);
    if (frontier->count <= rules->width) {
        return;
    }
    rules->steps += frontier->count * rules->words * 2;
    if (rules->overflow == OVERFLOW_MERGE) {
        merge_last(frontier);
    } else {
        drop_worst(frontier);
    }
}

void frontier_collapse(struct frontier *frontier)
{
    while (frontier->count > 1) {
        merge_last_into(frontier, frontier_at(frontier, 0));
    }
}

void frontier_swap(struct frontier *a, struct frontier *b)
{
    struct frontier first = *a;
    *a = *b;
    *b = first;
}

void frontier_free(struct frontier *frontier)
{
    free(frontier->paths);
}
