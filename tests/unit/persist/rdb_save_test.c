#include <criterion/criterion.h>

#include "persist/payload.h"
#include "persist/rdb_reader.h"
#include "store/digest.h"
#include "tests/support/samples.h"

#define ID "0123456789abcdef0123456789abcdef01234567"

Test(rdb_save, round_trips_in_each_dialect_however_the_bytes_arrive)
{
    static const char *const headers[] = {"REDIS0009", "REDIS0012", "VALKEY080"};
    for (uint64_t seed = 0; seed < 12; seed++) {
        struct dataset *dataset = sample_dataset(seed, 100, seed % 3 != 0);
        struct buffer bytes = sample_saved(
            dataset, (struct rdb_save_options){.dialect = seed % 3 != 1 ? RDB_DIALECT_VALKEY : 0,
                                               .compresses = seed % 2 == 0,
                                               .omits_checksum = seed == 5,
                                               .now = {5000}});
        cr_assert(slice_starts_with(buffer_slice(&bytes), headers[seed % 3]));
        struct loaded loaded =
            sample_load(buffer_slice(&bytes), 1 + seed * seed * seed, (struct rdb_load_options){0});
        cr_assert_not_null(loaded.dataset, "%s", loaded.error.message);
        cr_assert(same_data(dataset, loaded.dataset));
        cr_assert_eq(loaded.summary.keys_loaded, 100);
        cr_assert_not(rdb_position_is_known(&loaded.summary.position));
        dataset_free(loaded.dataset);
        dataset_free(dataset);
        buffer_free(&bytes);
    }
}

Test(rdb_save, carries_the_position_and_leaves_what_follows_unread)
{
    struct dataset *dataset = dataset_new(16, 1);
    struct replication_position position = {.id = {ID}, .offset = 5000000000, .db = 9};
    struct buffer bytes = sample_saved(dataset, (struct rdb_save_options){.position = position});
    buffer_append_text(&bytes, "PING");
    struct rdb_loader *loader = rdb_loader_new(
        &(struct rdb_load_options){.database_count = 16, .policy = &replica_load_policy});
    cr_assert_eq(rdb_loader_feed(loader, &bytes, &(struct error){0}), PARSE_DONE);
    cr_assert_str_eq(buffer_text(&bytes), "PING");
    cr_assert_str_eq(rdb_loader_summary(loader)->position.at.id.text, ID);
    cr_assert_eq(rdb_loader_summary(loader)->position.at.offset, 5000000000);
    cr_assert_eq(rdb_loader_summary(loader)->position.at.db, 9);
    rdb_loader_free(loader);
    buffer_free(&bytes);
    dataset_free(dataset);
}

Test(rdb_save, a_row_that_hides_leaves_out_what_a_primary_would_drop)
{
    const struct expiry_policy hiding = {.on_expired = EXPIRED_HIDE};
    struct dataset *dataset = sample_dataset(1, 200, true);
    struct buffer all = sample_saved(dataset, (struct rdb_save_options){.now = {1500}});
    struct buffer live =
        sample_saved(dataset, (struct rdb_save_options){.policy = &hiding, .now = {1500}});
    struct loaded skipped = sample_load(buffer_slice(&live), 4096, (struct rdb_load_options){0});
    struct loaded dropped =
        sample_load(buffer_slice(&all), 4096,
                    (struct rdb_load_options){.policy = &primary_load_policy, .now = {1500}});
    cr_assert(same_data(skipped.dataset, dropped.dataset));
    cr_assert_gt(dropped.summary.keys_expired, 20);
    cr_assert_eq(dropped.summary.keys_expired + dropped.summary.keys_loaded, 200);
    dataset_free(skipped.dataset);
    dataset_free(dropped.dataset);
    dataset_free(dataset);
    buffer_free(&all);
    buffer_free(&live);
}

static bool refuse_write(struct sink *sink, struct slice bytes, struct error *error)
{
    (void)sink;
    (void)bytes;
    return error_set(error, "no room");
}

Test(rdb_save, reports_the_failure_of_its_sink)
{
    struct dataset *dataset = sample_dataset(1, 300, false);
    struct error error;
    cr_assert_not(rdb_save(dataset, &(struct rdb_save_options){.policy = &snapshot_policy},
                           &(struct sink){refuse_write}, &error));
    cr_assert_str_eq(error.message, "no room");
    dataset_free(dataset);
}

Test(payload, restores_every_value_and_notices_a_flipped_bit)
{
    struct dataset *dataset = sample_dataset(2, 150, true);
    struct table_walk walk = {.table = &dataset->databases[0]->keys};
    for (const struct entry *entry; (entry = table_walk_next(&walk)) != NULL;) {
        struct buffer payload = {0};
        payload_write(&payload, visible_entry(entry, (struct wall_time){0}), true);
        cr_assert(rdb_payload_is_intact(buffer_slice(&payload)));
        struct entry *copy = payload_read(buffer_slice(&payload), SLICE("copy"),
                                          &default_encoding_limits, 1, &(struct error){0});
        cr_assert(digest_equal(digest_of_value(entry, DIGEST_DEADLINES),
                               digest_of_value(copy, DIGEST_DEADLINES)));
        payload.data[payload.length / 2] ^= 4;
        cr_assert_not(rdb_payload_is_intact(buffer_slice(&payload)));
        entry_free(copy);
        buffer_free(&payload);
    }
    dataset_free(dataset);
}

/* RESTORE checks the checksum first, but anyone can make one that fits. */
Test(payload, of_a_stream_with_any_byte_changed_is_refused_or_gives_one_that_can_be_saved)
{
    struct dataset *dataset = sample_dataset(3, 60, false);
    size_t refused = 0;
    struct table_walk walk = {.table = &dataset->databases[0]->keys};
    for (const struct entry *entry; (entry = table_walk_next(&walk)) != NULL;) {
        struct buffer payload = {0};
        if (entry_type(entry) == VALUE_STREAM) {
            payload_write(&payload, visible_entry(entry, (struct wall_time){0}), false);
        }
        for (size_t i = 0; i < 8 * MIN(payload.length, 300); i++) {
            struct error error;
            ((unsigned char *)payload.data)[i / 8] ^= 1U << i % 8;
            struct entry *read = payload_read(buffer_slice(&payload), SLICE("k"),
                                              &default_encoding_limits, 1, &error);
            ((unsigned char *)payload.data)[i / 8] ^= 1U << i % 8;
            refused += read == NULL;
            if (read == NULL) {
                continue;
            }
            struct buffer again = {0};
            payload_write(&again, visible_entry(read, (struct wall_time){0}), false);
            struct entry *copy =
                payload_read(buffer_slice(&again), SLICE("k"), &default_encoding_limits, 1, &error);
            cr_assert_not_null(copy, "%s", error.message);
            cr_assert(digest_equal(digest_of_value(read, DIGEST_DEADLINES),
                                   digest_of_value(copy, DIGEST_DEADLINES)));
            entry_free(copy);
            entry_free(read);
            buffer_free(&again);
        }
        buffer_free(&payload);
    }
    cr_assert_gt(refused, 100);
    dataset_free(dataset);
}
