#include "harness/check/model/frontier.h"

#include "base/array.h"

static bool path_covers(const struct frontier_rules *rules, const struct path *wide,
                        const struct path *narrow)
{
    for (size_t i = 0, may = rules->words; i < rules->words; i++, may++) {
        if ((wide->bits[i] & ~narrow->bits[i]) | (narrow->bits[may] & ~wide->bits[may])) {
            return false;
        }
    }
    return state_covers(&wide->state, &narrow->state);
}

bool frontier_covers(const struct frontier *frontier, const struct path *path)
{
    frontier->rules->steps += frontier->count + frontier->rules->words;
    for (size_t i = 0; i < frontier->count; i++) {
        if (path_covers(frontier->rules, frontier_at(frontier, i), path)) {
            return true;
        }
    }
    return false;
}

void frontier_append(struct frontier *frontier, const struct path *path)
{
    size_t size = path_size(frontier->rules);
    frontier->paths =
        array_reserve(frontier->paths, &frontier->room, (frontier->count + 1) * size, 1);
    memcpy(frontier_at(frontier, frontier->count++), path, size);
}

static void remove_at(struct frontier *frontier, size_t index)
{
    frontier->count--;
    memmove(frontier_at(frontier, index), frontier_at(frontier, frontier->count),
            path_size(frontier->rules));
}

/* Few obligations and many options are best. */
static int64_t promise_of(const struct frontier_rules *rules, const struct path *path)
{
    int64_t promise = 0;
    for (size_t i = 0; i < rules->words; i++) {
        promise += __builtin_popcountll(path->bits[rules->words + i]) -
                   4 * __builtin_popcountll(path->bits[i]);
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
}

static int64_t distance(const struct frontier_rules *rules, const struct path *a,
                        const struct path *b)
{
    int64_t bits = state_covers(&a->state, &b->state) ? 0 : INT32_MAX;
    for (size_t i = 0; i < 2 * rules->words; i++) {
        bits += __builtin_popcountll(a->bits[i] ^ b->bits[i]);
    }
    return bits;
}

static void merge_last(struct frontier *frontier)
{
    const struct frontier_rules *rules = frontier->rules;
    const struct path *last = frontier_at(frontier, frontier->count - 1);
    struct path *nearest = frontier_at(frontier, 0);
    int64_t least = INT64_MAX;
    for (size_t i = 0; i + 1 < frontier->count; i++) {
        int64_t gap = distance(rules, frontier_at(frontier, i), last);
        if (gap < least) {
            least = gap;
            nearest = frontier_at(frontier, i);
        }
    }
    /* Joining two values forgets both, so a new value is worth some extra room. */
    if (least >= INT32_MAX && frontier->count <= rules->width + 64) {
        return;
    }
    state_join(&nearest->state, &last->state);
    for (size_t i = 0, may = rules->words; i < rules->words; i++, may++) {
        nearest->bits[i] &= last->bits[i];
        nearest->bits[may] |= last->bits[may];
    }
    frontier->count--;
    frontier->rules->overflowed = true;
}

void frontier_add(struct frontier *frontier, const struct path *path)
{
    struct frontier_rules *rules = frontier->rules;
    if (frontier_covers(frontier, path)) {
        return;
    }
    for (size_t i = frontier->count; i-- > 0;) {
        if (path_covers(rules, path, frontier_at(frontier, i))) {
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
        rules->overflowed = true;
    }
}

void frontier_free(struct frontier *frontier)
{
    free(frontier->paths);
}
