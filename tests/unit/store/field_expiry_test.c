#include <criterion/criterion.h>

#include "base/number.h"
#include "store/hash.h"
#include "store/keyspace.h"

static const struct expiry_policy reaping = {.on_expired = EXPIRED_REAP};
static const struct expiry_policy hiding = {.on_expired = EXPIRED_HIDE};
static const struct expiry_policy living = {.on_expired = EXPIRED_LIVE};

static struct {
    size_t changes;
    size_t keys;
    size_t fields;
} seen;

static struct access asker;

static void on_changed(const struct access *access, struct slice key)
{
    (void)access, (void)key;
    seen.changes++;
}

static void on_reaped(const struct access *access, const struct entry *entry)
{
    (void)access, (void)entry;
    seen.keys++;
}

static void on_fields_reaped(const struct access *access, const struct entry *entry,
                             const struct slice *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        cr_assert_not(
            view_find(view_of_stored(entry_collection(entry)), names[i], &(struct member){0}));
    }
    (void)access;
    seen.fields += count;
}

static void on_dispose(const struct access *access, struct entry *entry, enum removal_cause cause)
{
    (void)access, (void)cause;
    entry_free(entry);
}

static void set_up(void)
{
    static const struct keyspace_observer observer = {
        .changed = on_changed,
        .reaped = on_reaped,
        .fields_reaped = on_fields_reaped,
        .dispose = on_dispose,
    };
    asker = (struct access){.dataset = dataset_new(1, 7), .policy = &living, .observer = &observer};
}

static void tear_down(void)
{
    dataset_free(asker.dataset);
}

TestSuite(field_expiry, .init = set_up, .fini = tear_down);

/* Field n has the deadline n, from 1 to `count`. */
static struct entry *put_hash(struct slice key, int64_t count)
{
    struct value *hash = hash_new(7);
    for (int64_t n = 1; n <= count; n++) {
        char text[NUMBER_TEXT_SIZE];
        struct member field = {
            .name = format_int64(text, n), .has_deadline = true, .deadline = {n}};
        hash_put(hash, &field, &default_encoding_limits);
    }
    struct entry *entry = entry_new_collection(key, hash);
    keyspace_put(&asker, entry);
    return entry;
}

static size_t visible_at(const struct expiry_policy *policy, int64_t now)
{
    asker.policy = policy;
    asker.now.ms = now;
    struct entry *entry = keyspace_find(&asker, SLICE("h"));
    size_t count = view_count(keyspace_view(&asker, entry));
    cr_assert_eq(entry == NULL, count == 0);
    return count;
}

Test(field_expiry, each_policy_treats_fields_as_it_treats_keys)
{
    for (int64_t count = 100; count <= 1000; count *= 10) {
        put_hash(SLICE("h"), count);
        seen.fields = 0;
        cr_assert_eq(visible_at(&hiding, 1), count);
        cr_assert_eq(visible_at(&hiding, 61), count - 60);
        cr_assert_eq(visible_at(&hiding, count + 1), 0);
        cr_assert_null(keyspace_random(&asker, &(struct random){1}));
        cr_assert_eq(visible_at(&living, count + 1), count);
        cr_assert_eq(seen.fields, 0);

        cr_assert_eq(visible_at(&reaping, 61), count - 60);
        cr_assert_eq(seen.fields, 60);
        cr_assert_eq(visible_at(&living, 61), count - 60);
        cr_assert_eq(visible_at(&reaping, count + 1), 0);
        cr_assert(seen.fields == (size_t)count && seen.keys == 0);
        cr_assert_eq(dataset_footprint(asker.dataset), 0);
    }
}

Test(field_expiry, the_engine_reaps_exactly_what_is_due_in_bounded_steps)
{
    put_hash(SLICE("big"), 2000);
    for (int64_t n = 0; n < 200; n++) {
        put_hash(format_int64((char[NUMBER_TEXT_SIZE]){0}, n), 3);
    }
    cr_assert_eq(dataset_next_deadline(asker.dataset).ms, 1);
    asker.policy = &reaping;
    asker.now.ms = 1001;
    for (size_t before = 0; keyspace_reap_due(&asker) > 0; before = seen.fields) {
        cr_assert_lt(seen.fields - before, 2 * KEYSPACE_REAP_BATCH);
    }
    cr_assert_eq(seen.fields, 1000 + 200 * 3);
    cr_assert_eq(dataset_key_count(asker.dataset), 1);
    cr_assert_eq(dataset_next_deadline(asker.dataset).ms, 1001);
}

Test(field_expiry, a_deadline_that_was_extended_reaps_nothing_and_touches_no_watcher)
{
    struct entry *entry = put_hash(SLICE("h"), 1000);
    hash_set_deadline(entry_collection(entry), SLICE("1"), (struct wall_time){5000});
    keyspace_collection_changed(&asker, entry);
    seen.changes = 0;
    asker.policy = &reaping;
    asker.now.ms = 2;
    while (keyspace_reap_due(&asker) > 0) {
    }
    cr_assert(seen.fields == 0 && seen.changes == 0);
    cr_assert_eq(dataset_next_deadline(asker.dataset).ms, 2);
}

Test(field_expiry, deadlines_follow_a_renamed_or_copied_hash_and_leave_with_a_replaced_one)
{
    struct entry *entry = put_hash(SLICE("a"), 3);
    keyspace_take(&asker, entry);
    entry = entry_rename(entry, SLICE("b"));
    keyspace_put(&asker, entry);
    keyspace_put(&asker, entry_copy(entry, SLICE("c")));
    put_hash(SLICE("d"), 3);
    keyspace_put(&asker, entry_new_string(SLICE("d"), SLICE("v")));
    asker.policy = &reaping;
    asker.now.ms = 10;
    cr_assert_eq(keyspace_reap_due(&asker), 6);
    cr_assert_eq(dataset_key_count(asker.dataset), 1);
}

Test(field_expiry, an_expired_key_goes_whole)
{
    keyspace_set_deadline(&asker, put_hash(SLICE("h"), 3), (struct wall_time){2});
    asker.policy = &reaping;
    asker.now.ms = 3;
    cr_assert_eq(keyspace_reap_due_fields(&asker), 1);
    cr_assert(seen.keys == 1 && seen.fields == 0);
}
