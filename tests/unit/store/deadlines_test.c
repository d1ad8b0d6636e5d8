#include <criterion/criterion.h>

#include "store/deadlines.h"

enum {
    ENTRIES = 3000
};

static void expect_agreement(const struct deadline_index *index, struct entry *const *model,
                             struct wall_time now)
{
    struct entry_totals expected = {0};
    int64_t earliest = INT64_MAX;
    for (size_t i = 0; i < ENTRIES; i++) {
        if (model[i] == NULL) {
            continue;
        }
        earliest = MIN(earliest, model[i]->deadline.ms);
        if (entry_is_expired(model[i], now)) {
            expected.count++;
            expected.bytes += entry_footprint(model[i]);
        }
    }
    static struct entry *listed[ENTRIES];
    size_t count = deadline_index_list_expired(index, now, listed, ENTRIES);
    size_t alive = 0;
    for (size_t i = 0; i < count; i++) {
        alive += !entry_is_expired(listed[i], now);
    }
    struct entry_totals totals = deadline_index_count_expired(index, now);
    cr_assert_eq(count, expected.count);
    cr_assert_eq(alive, 0);
    cr_assert_eq(totals.count, expected.count);
    cr_assert_eq(totals.bytes, expected.bytes);
    cr_assert_eq(deadline_index_earliest(index)->deadline.ms, earliest);
}

static void churn(int64_t spread, int64_t rise)
{
    static struct entry *model[ENTRIES];
    struct deadline_index index = {0};
    struct random random = random_stream((uint64_t)spread, "deadlines");
    for (int64_t step = 0; step < 30000; step++) {
        struct entry **entry = &model[random_below(&random, ENTRIES)];
        if (*entry != NULL) {
            deadline_index_remove(&index, *entry);
            entry_free(*entry);
            *entry = NULL;
        }
        if (random_chance(&random, step < 15000 ? 0.9 : 0.1)) {
            static const char padding[200];
            *entry = entry_new_string(SLICE("k"), (struct slice){padding, step % sizeof padding});
            int64_t deadline = step * rise + random_between(&random, 0, spread);
            entry_set_deadline(*entry, (struct wall_time){deadline});
            deadline_index_add(&index, *entry);
        }
        if (step % 500 == 499) {
            int64_t now = random_between(&random, 0, step * rise + spread + 1);
            expect_agreement(&index, model, (struct wall_time){now});
        }
    }
    cr_assert_lt(deadline_index_footprint(&index), index.count * 64, "sparse buckets merge");
    deadline_index_clear(&index);
    for (size_t i = 0; i < ENTRIES; i++) {
        entry_free(model[i]);
    }
}

Test(deadlines, match_a_model_when_few_are_distinct)
{
    churn(2, 0);
}

Test(deadlines, match_a_model_when_spread_over_a_year)
{
    churn(INT64_C(365) * 24 * 3600 * 1000, 0);
}

Test(deadlines, match_a_model_when_rising)
{
    churn(3, 1);
}
