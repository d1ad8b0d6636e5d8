#include "harness/tools/inspect/bursts.h"

#define LAST_SECOND (INT64_MAX / MOST_PREFIXES)

enum {
    MOST_BURSTS = 10,
    LEAST_BURST = 10, /* keys, or fields */
    BURST_FACTOR = 5, /* times the average second of the minute before or after */
    NEIGHBOUR_SECONDS = 60,
};

void bursts_add(struct bursts *bursts, struct slice key, bool is_field, struct wall_time deadline)
{
    int64_t second = MIN(MAX(deadline.ms, 0) / 1000, LAST_SECOND);
    tally_add(is_field ? &bursts->fields : &bursts->keys, second);
    tally_add(&bursts->by_prefix,
              second * MOST_PREFIXES + (int64_t)prefixes_find(&bursts->prefixes, key));
}

/* The keys that fall due in the minute before row `index`, or after it. */
static uint64_t count_neighbours(const struct name_tally *seconds, size_t index,
                                 ptrdiff_t direction)
{
    const struct tally_row *rows = seconds->rows.items;
    uint64_t keys = 0;
    for (size_t i = index + (size_t)direction;
         i < seconds->rows.count &&
         (rows[i].number - rows[index].number) * direction <= NEIGHBOUR_SECONDS;
         i += (size_t)direction) {
        keys += rows[i].count;
    }
    return keys;
}

/* Against the busier side, or the first and last seconds of a steady flow would stand out. */
static bool is_burst(const struct name_tally *seconds, size_t index)
{
    uint64_t keys = seconds->rows.items[index].count;
    if (keys < LEAST_BURST) {
        return false;
    }
    uint64_t before = count_neighbours(seconds, index, -1);
    uint64_t after = count_neighbours(seconds, index, 1);
    return keys * NEIGHBOUR_SECONDS >= BURST_FACTOR * MAX(before, after);
}

static void find_bursts(struct name_tally *found, const struct name_tally *seconds)
{
    for (size_t i = 0; i < seconds->rows.count; i++) {
        if (is_burst(seconds, i)) {
            tally_add(found, seconds->rows.items[i].number);
        }
    }
}

static int largest_first(const void *a, const void *b)
{
    const struct burst *first = a;
    const struct burst *second = b;
    int order = COMPARE(second->keys + second->fields, first->keys + first->fields);
    return order != 0 ? order : COMPARE(first->start.ms, second->start.ms);
}

static prefix_shares prefixes_of(const struct bursts *bursts, int64_t second)
{
    size_t count = bursts->prefixes.list.count;
    uint64_t *counts = allocate_zeroed(count, sizeof *counts);
    for (size_t i = 0; i < count; i++) {
        counts[i] = tally_count_of(&bursts->by_prefix, second * MOST_PREFIXES + (int64_t)i);
    }
    prefix_shares shares = prefixes_summarize(&bursts->prefixes, counts);
    free(counts);
    return shares;
}

void bursts_finish(struct bursts *bursts)
{
    tally_merge(&bursts->keys);
    tally_merge(&bursts->fields);
    tally_merge(&bursts->by_prefix);
    struct name_tally found = {0};
    find_bursts(&found, &bursts->keys);
    find_bursts(&found, &bursts->fields);
    tally_merge(&found);
    ARRAY_EACH(row, &found.rows) {
        ARRAY_PUSH(&bursts->list,
                   (struct burst){.start = {row->number * 1000},
                                  .keys = tally_count_of(&bursts->keys, row->number),
                                  .fields = tally_count_of(&bursts->fields, row->number)});
    }
    ARRAY_FREE(&found.rows);
    if (bursts->list.count > 0) {
        qsort(bursts->list.items, bursts->list.count, sizeof(struct burst), largest_first);
    }
    bursts->list.count = MIN(bursts->list.count, MOST_BURSTS);
    ARRAY_EACH(burst, &bursts->list) {
        burst->prefixes = prefixes_of(bursts, burst->start.ms / 1000);
    }
}

void bursts_free(struct bursts *bursts)
{
    ARRAY_EACH(burst, &bursts->list) {
        ARRAY_FREE(&burst->prefixes);
    }
    ARRAY_FREE(&bursts->list);
    ARRAY_FREE(&bursts->keys.rows);
    ARRAY_FREE(&bursts->fields.rows);
    ARRAY_FREE(&bursts->by_prefix.rows);
    prefixes_free(&bursts->prefixes);
}
