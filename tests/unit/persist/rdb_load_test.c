#include <criterion/criterion.h>
#include <glob.h>

#include "tests/support/samples.h"

#define NO_CHECKSUM "\xff\0\0\0\0\0\0\0\0"
#define REDIS(records) SLICE("REDIS0014" records NO_CHECKSUM)
#define VALKEY(records) SLICE("VALKEY080" records NO_CHECKSUM)
#define KEY "\1k"

static struct loaded load_file(const char *path, struct rdb_load_options options)
{
    struct buffer bytes = sample_file(path);
    struct loaded loaded = sample_load(buffer_slice(&bytes), 3, options);
    buffer_free(&bytes);
    return loaded;
}

static glob_t fixtures(const char *pattern)
{
    glob_t found;
    cr_assert_eq(glob(pattern, 0, NULL, &found), 0, "nothing matches %s", pattern);
    return found;
}

/* Returns the first of the files' datasets, once all have proved equal. */
static struct dataset *load_equal_fixtures(const char *pattern)
{
    glob_t found = fixtures(pattern);
    struct dataset *first = NULL;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct loaded loaded = load_file(found.gl_pathv[i], (struct rdb_load_options){0});
        cr_assert_not_null(loaded.dataset, "%s: %s", found.gl_pathv[i], loaded.error.message);
        cr_assert(first == NULL || same_data(first, loaded.dataset), "%s", found.gl_pathv[i]);
        dataset_free(first == NULL ? NULL : loaded.dataset);
        first = first == NULL ? loaded.dataset : first;
    }
    globfree(&found);
    return first;
}

Test(rdb_load, reads_the_same_data_from_each_server)
{
    struct dataset *dataset = load_equal_fixtures(FIXTURES "basic-*.rdb");
    cr_assert_eq(dataset_key_count(dataset), 16);
    cr_assert_str_eq(sample_describe(dataset, 0, "small-integer"), "-7");
    cr_assert_str_eq(sample_describe(dataset, 0, "session"), "alice @4102444800000");
    cr_assert_str_eq(sample_describe(dataset, 0, "ranks"),
                     "low:-inf tiny:1e-300 one:1.5 three:3 high:inf");
    cr_assert(slice_starts_with(slice_of(sample_describe(dataset, 0, "list")),
                                "a 0 12 13 -1 127 -4096 4096 -32768 8388607 2147483647 "
                                "-9223372036854775808 0123456789"));
    cr_assert_str_eq(sample_describe(dataset, 3, "elsewhere"), "1");
    dataset_free(dataset);
}

Test(rdb_load, reads_field_deadlines_of_both_vendors)
{
    struct dataset *dataset = load_equal_fixtures(FIXTURES "field-ttls-*.rdb");
    const char *small = sample_describe(dataset, 0, "small");
    cr_assert(strstr(small, "b=2@4102444800000") && strstr(small, "c=3@4102444800500"));
    cr_assert_null(strstr(small, "a=1@"));
    cr_assert_not_null(strstr(sample_describe(dataset, 0, "big"), "c=3@4102444900000"));
    dataset_free(dataset);
}

Test(rdb_load, refuses_unsupported_data_by_name_or_walks_over_it)
{
    glob_t found = fixtures(FIXTURES "unsupported-*.rdb");
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        bool is_old = strstr(path, "6.2") != NULL;
        struct loaded loaded = load_file(path, (struct rdb_load_options){0});
        cr_assert_eq(loaded.dataset != NULL, is_old);
        cr_assert(is_old || strstr(loaded.error.message, "Lapse does not support function data"));
        dataset_free(loaded.dataset);

        loaded = load_file(path, (struct rdb_load_options){.skips_unsupported = true});
        cr_assert_not_null(loaded.dataset, "%s: %s", path, loaded.error.message);
        cr_assert_eq(loaded.summary.keys_loaded, 2);
        cr_assert_geq(loaded.summary.skipped, is_old ? 0 : strstr(path, "8.8") ? 3 : 1);
        dataset_free(loaded.dataset);
    }
    globfree(&found);
}

Test(rdb_load, reads_encodings_that_no_current_server_writes)
{
    const struct {
        struct slice file;
        const char *expected;
    } cases[] = {
        {SLICE("REDIS0001\xfd\x10\0\0\0\0" KEY "\1v\xff"), "v @16000"},
        {REDIS("\1" KEY "\2\1a\xc1\x00\x80"), "a -32768"},
        {REDIS("\3" KEY "\3\1a\0031.5\1b\xfe\1c\xff"), "c:-inf a:1.5 b:inf"},
        {REDIS("\x09" KEY "\x09\1\1f\1\2v..\xff"), "f=v"},
        {REDIS("\x0a" KEY "\x10\x10\0\0\0\x0d\0\0\0\2\0\0\1a\3\xf2\xff"), "a 1"},
        {REDIS("\x12" KEY "\2\1\4bare\2\x0a\x0a\0\0\0\1\0\x81z\2\xff"), "bare z"},
        {REDIS("\x16" KEY "\1\x40\x64\1f\1v"), "f=v@100"},
        {REDIS("\x17" KEY "\x0f\x0f\0\0\0\3\0\x81z\2\x81v\2\x64\1\xff"), "z=v@100"},
        {REDIS("\xf4\1\2\3\xf8\x40\xff\xf9\5\0" KEY "\1v"), "v"},
        {VALKEY("\xf3\3job\1\2\3\0" KEY "\1v"), "v"},
        {REDIS("\xfc\xff\xff\xff\xff\xff\xff\xff\xff\0" KEY "\1v"), "v"},
        {REDIS("\xfa\x0erepl-stream-db\xc0\xff\0" KEY "\1v"), "v"},
        {REDIS("\2" KEY "\0"), "missing"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct loaded loaded = sample_load(cases[i].file, 1, (struct rdb_load_options){0});
        cr_assert_not_null(loaded.dataset, "case %zu: %s", i, loaded.error.message);
        cr_assert_str_eq(sample_describe(loaded.dataset, 0, "k"), cases[i].expected);
        dataset_free(loaded.dataset);
    }
}

Test(rdb_load, names_the_offset_and_the_cause_of_damage)
{
    const struct {
        struct slice file;
        const char *expected;
    } cases[] = {
        {SLICE("hello, world"), "at offset 0: it does not start as an RDB does"},
        {SLICE("REDIS0015\xff"), "at offset 0: REDIS0015 is not among the versions"},
        {SLICE("VALKEY081\xff"), "at offset 0: VALKEY081 is not among the versions"},
        {SLICE("REDIS0009\xff\1\0\0\0\0\0\0\0"), "at offset 10: the checksum is 0000000000000001"},
        {REDIS("\x08" KEY), "at offset 9: unknown value type 8"},
        {VALKEY("\x18" KEY), "at offset 9: unknown value type 24"},
        {REDIS("\0" KEY "\x80\x7f\0\0\0"), "at offset 9, key \"k\": it is cut short"},
        {REDIS("\0" KEY "\x81\x7f\0\0\0\0\0\0\0"), "at offset 9, key \"k\": a string of 9151"},
        {REDIS("\0" KEY "\x85"), "at offset 9, key \"k\": no length starts with the byte 0x85"},
        {REDIS("\0" KEY "\xc3\2\x80\x70\0\0\0"), "at offset 9, key \"k\": 2 compressed bytes"},
        {REDIS("\0" KEY "\xc3\2\x10\xe0\xe0"), "at offset 9, key \"k\": a compressed string is"},
        {REDIS("\2" KEY "\2\1a\1a"), "at offset 15, key \"k\": an element appears twice"},
        {REDIS("\3" KEY "\1\1a\xfd"), "at offset 13, key \"k\": a score is not a number"},
        {REDIS("\x0b" KEY "\x0a\2\0\0\0\2\0\0\0\1\0"), "at offset 12, key \"k\": the intset ann"},
        {REDIS("\x10" KEY "\x09\x09\0\0\0\1\0\5\1\xff"), "at offset 12, key \"k\": item 2 of the"},
        {REDIS("\x14" KEY "\x07\x08\0\0\0\0\0\xff"), "at offset 12, key \"k\": the listpack has"},
        {REDIS("\x12" KEY "\1\3"), "at offset 13, key \"k\": no list node has the tag 3"},
        {REDIS("\0" KEY "\1v\0" KEY "\1w"), "before offset 28: the key \"k\" appears twice"},
        {REDIS("\xfe\x10\0" KEY "\1v"), "at offset 11, key \"k\": it uses database 16"},
        {REDIS("\xfa\7repl-id\1x"), "at offset 9: repl-id has an invalid value"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct loaded loaded = sample_load(cases[i].file, 100, (struct rdb_load_options){0});
        cr_assert_null(loaded.dataset, "case %zu", i);
        cr_assert(slice_starts_with(slice_of(loaded.error.message), cases[i].expected), "%s",
                  loaded.error.message);
    }
}

Test(rdb_load, refuses_every_truncation_and_every_changed_byte)
{
    glob_t found = fixtures(FIXTURES "*-redis-[68].*.rdb");
    struct rdb_load_options options = {.skips_unsupported = true, .database_count = 4};
    struct random random = random_stream(1, "damage");
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct buffer bytes = sample_file(found.gl_pathv[i]);
        /* A changed version can be one that has no checksum. */
        for (size_t at = RDB_HEADER_SIZE; at < bytes.length; at++) {
            cr_assert_null(sample_load(slice_head(buffer_slice(&bytes), at), 500, options).dataset);
            char original = bytes.data[at];
            bytes.data[at] = (char)(bytes.data[at] ^ random_between(&random, 1, 255));
            struct loaded loaded = sample_load(buffer_slice(&bytes), 500, options);
            /* So can a stray end mark find eight zeroes, which stand for no checksum. */
            cr_assert(loaded.dataset == NULL || bytes.data[at] == '\xff');
            dataset_free(loaded.dataset);
            bytes.data[at] = original;
        }
        buffer_free(&bytes);
    }
    globfree(&found);
}

static void note_drop(void *context, unsigned db, struct slice key, const struct slice *field)
{
    struct slice name = field != NULL ? *field : SLICE("*");
    buffer_printf(context, "%u/%.*s/%.*s ", db, SLICE_ARGS(key), SLICE_ARGS(name));
}

Test(rdb_load, only_a_primary_drops_and_it_tells_of_each_drop)
{
    struct slice file = REDIS("\xfe\2\xfc\x63\0\0\0\0\0\0\0\0\4dead\1v"
                              "\xfc\x64\0\0\0\0\0\0\0\0\3now\1v"
                              "\x16\4some\2\x10\1x\1v\0\1y\1v\x16\3all\1\x10\1z\1v");
    const struct expiry_policy *keepers[] = {&replica_load_policy, &aof_replay_policy};
    struct buffer drops = {0};
    struct rdb_load_options options = {.now = {100}, .dropped = note_drop, .context = &drops};
    for (size_t i = 0; i < COUNT_OF(keepers); i++) {
        options.policy = keepers[i];
        struct loaded loaded = sample_load(file, 5, options);
        cr_assert_eq(loaded.summary.keys_loaded, 4);
        cr_assert_eq(drops.length, 0);
        dataset_free(loaded.dataset);
    }
    options.policy = &primary_load_policy;
    struct loaded loaded = sample_load(file, 5, options);
    cr_assert_str_eq(buffer_text(&drops), "2/dead/* 2/some/x 2/all/z ");
    cr_assert_str_eq(sample_describe(loaded.dataset, 2, "now"), "v @100");
    cr_assert_str_eq(sample_describe(loaded.dataset, 2, "some"), "y=v");
    cr_assert_eq(loaded.summary.keys_expired, 2);
    dataset_free(loaded.dataset);
    buffer_free(&drops);
}
