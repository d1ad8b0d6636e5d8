#include "harness/tools/inspect/tally.h"

enum {
    MIN_ROWS_TO_MERGE = 4096
};

static int by_number(const void *a, const void *b)
{
    return COMPARE(((const struct tally_row *)a)->number, ((const struct tally_row *)b)->number);
}

void tally_merge(struct name_tally *tally)
{
    if (tally->rows.count == 0) {
        return;
    }
    struct tally_row *rows = tally->rows.items;
    qsort(rows, tally->rows.count, sizeof *rows, by_number);
    size_t last = 0;
    for (size_t i = 1; i < tally->rows.count; i++) {
        if (rows[i].number == rows[last].number) {
            rows[last].count += rows[i].count;
        } else {
            rows[++last] = rows[i];
        }
    }
    tally->rows.count = tally->merged = last + 1;
}

void tally_add(struct name_tally *tally, int64_t number)
{
    if (tally->rows.count > 0 && ARRAY_LAST(&tally->rows)->number == number) {
        ARRAY_LAST(&tally->rows)->count++;
        return;
    }
    ARRAY_PUSH(&tally->rows, (struct tally_row){number, 1});
    if (tally->rows.count >= MAX(2 * tally->merged, MIN_ROWS_TO_MERGE)) {
        tally_merge(tally);
    }
}

uint64_t tally_count_of(const struct name_tally *tally, int64_t number)
{
    const struct tally_row wanted = {.number = number};
    const struct tally_row *row =
        tally->rows.count == 0
            ? NULL
            : bsearch(&wanted, tally->rows.items, tally->rows.count, sizeof wanted, by_number);
    return row != NULL ? row->count : 0;
}
