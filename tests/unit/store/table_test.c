#include <criterion/criterion.h>

#include "base/alloc.h"
#include "base/number.h"
#include "store/table.h"

enum {
    KEYS = 20000
};

static struct entry *find(const struct table *table, int64_t number)
{
    char text[NUMBER_TEXT_SIZE];
    return table_find(table, format_int64(text, number));
}

static void add(struct table *table, int64_t number)
{
    char text[NUMBER_TEXT_SIZE];
    struct slice key = format_int64(text, number);
    table_insert(table, entry_new_string(key, key), table_hash(table, key));
}

static void drop(struct table *table, int64_t number)
{
    struct entry *entry = find(table, number);
    table_remove(table, entry, table_hash(table, entry_key(entry)));
    entry_free(entry);
}

static void count_visit(void *context, struct entry *entry)
{
    int64_t number;
    cr_assert(parse_int64(entry_key(entry), &number));
    ((int *)context)[number]++;
}

Test(table, matches_a_model_while_it_grows_and_shrinks)
{
    static bool present[KEYS];
    struct table table = {.seed = 1};
    struct random random = random_stream(1, "table");
    const double fills[] = {0.9, 0.02, 0.6, 0.001};
    size_t count = 0;

    for (size_t phase = 0; phase < COUNT_OF(fills); phase++) {
        for (int64_t key = 0; key < KEYS; key++) {
            bool wanted = random_chance(&random, fills[phase]);
            if (wanted != present[key]) {
                (wanted ? add : drop)(&table, key);
                count += wanted ? 1 : -1;
                present[key] = wanted;
            }
        }
        size_t wrong = 0;
        for (int64_t key = 0; key < KEYS; key++) {
            wrong += (find(&table, key) != NULL) != present[key];
        }
        size_t walked = 0;
        for (struct table_walk walk = {.table = &table}; table_walk_next(&walk) != NULL;) {
            walked++;
        }
        cr_assert_eq(wrong, 0);
        cr_assert_eq(table.count, count);
        cr_assert_eq(walked, count);
    }
    cr_assert_lt(table.footprint, 16 * KIB, "a nearly empty table gives its memory back");
    table_clear(&table, entry_free);
}

Test(table, a_scan_sees_lasting_keys_once_across_growth_and_shrinkage)
{
    enum {
        LASTING = 300
    };
    static int visits[KEYS];
    struct table table = {.seed = 2};
    int64_t top = 0;
    while (top < LASTING) {
        add(&table, top++);
    }
    uint32_t cursor = 0;
    bool growing = true;
    do {
        cursor = table_scan(&table, cursor, count_visit, visits);
        for (int i = 0; i < 500; i++) {
            growing = top == LASTING || (growing && top < 5000);
            growing ? add(&table, top++) : drop(&table, --top);
        }
    } while (cursor != 0);

    for (int key = 0; key < LASTING; key++) {
        cr_assert_eq(visits[key], 1, "key %d", key);
    }
    table_clear(&table, entry_free);
}

Test(table, random_picks_reach_every_key)
{
    int picks[50] = {0};
    struct table table = {.seed = 3};
    struct random random = random_stream(3, "picks");
    cr_assert_null(table_random(&table, &random));
    for (size_t key = 0; key < COUNT_OF(picks); key++) {
        add(&table, (int64_t)key);
    }
    for (int i = 0; i < 5000; i++) {
        count_visit(picks, table_random(&table, &random));
    }
    for (size_t key = 0; key < COUNT_OF(picks); key++) {
        cr_assert(picks[key] > 50 && picks[key] < 150, "key %zu: %d", key, picks[key]);
    }
    table_clear(&table, entry_free);
}
