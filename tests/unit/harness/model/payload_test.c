/* The payloads are what Redis 6.2, 8.8 and Valkey 9.1 answered to DUMP, with zeroes for a checksum.
 */
#include "base/macros.h"
#include "tests/unit/harness/model/plays.h"

#define CHECKSUM "\\x00\\x00\\x00\\x00\\x00\\x00\\x00\\x00"
#define FROM(version, bytes) "RESTORE k 0 \"" bytes version "\\x00" CHECKSUM "\" -> OK; "
#define FROM_REDIS(bytes) FROM("\\x0e", bytes)
#define FROM_VALKEY(bytes) FROM("\\x50", bytes)
#define YEAR_2100 "\\x00\\xd8\\xc3\\x2c\\xbb\\x03\\x00\\x00"
#define VALKEY_HASH(deadline)                                                                      \
    "\\x16\\x02\\x01f\\xc0\\x01" deadline "\\x01g\\x01x\\xff\\xff\\xff\\xff\\xff\\xff\\xff\\xff"

Test(payload, compact_and_compressed_encodings_give_their_contents)
{
    static const struct play plays[] = {
        {FROM_REDIS("\\x12\\x01\\x02\\x1f\\x1f\\x00\\x00\\x00\\x05\\x00\\x81a\\x02\\xdf\\xfb\\x02"
                    "\\xc1\\x2c\\x02\\xf2\\x70\\x11\\x01\\x04\\xf4\\x00\\xe6\\x8e\\xe7\\xfd\\xff"
                    "\\xff\\xff\\x09\\xff") "LRANGE k 0 -1",
         "[ a -5 300 70000 -9000000000 ]", "[ a -5 300 70000 ]"},
        {FROM_REDIS("\\x0b\\x10\\x04\\x00\\x00\\x00\\x02\\x00\\x00\\x00\\xc0\\x63\\xff\\xff\\x01"
                    "\\x00\\x00\\x00") "SISMEMBER k -40000",
         "1", "0"},
        {FROM_REDIS(
             "\\x14\\x0d\\x0d\\x00\\x00\\x00\\x02\\x00\\x81a\\x02\\x81b\\x02\\xff") "SCARD k",
         "2", "1"},
        {FROM_REDIS("\\x11\\x14\\x14\\x00\\x00\\x00\\x04\\x00\\x81a\\x02\\x831.5\\x04\\x81b\\x02"
                    "\\x02\\x01\\xff") "ZCOUNT k 1.5 1.5",
         "1", "0"},
        {FROM_REDIS("\\x10\\x12\\x12\\x00\\x00\\x00\\x04\\x00\\x81f\\x02\\x01\\x01\\x81g\\x02\\x81x"
                    "\\x02\\xff") "HGET k g",
         "x", "y"},
        {FROM_REDIS("\\x00\\xc3\\x09\\x1e\\x01aa\\xe0\\x11\\x00\\x01aa") "STRLEN k", "30", "9"},
    };
    expect_plays(plays, COUNT_OF(plays));
}

Test(payload, fields_keep_their_deadlines)
{
    static const char *const payloads[] = {
        FROM_REDIS("\\x19" YEAR_2100
                   "\\x1e\\x1e\\x00\\x00\\x00\\x06\\x00\\x81f\\x02\\x01\\x01\\xf4" YEAR_2100
                   "\\x09\\x81g\\x02\\x81x\\x02\\x00\\x01\\xff"),
        FROM_REDIS("\\x18" YEAR_2100 "\\x02\\x01\\x01f\\xc0\\x01\\x00\\x01g\\x01x"),
        FROM_VALKEY(VALKEY_HASH(YEAR_2100)),
    };
    for (size_t i = 0; i < COUNT_OF(payloads); i++) {
        struct play deadlines = {textf("%sHPEXPIRETIME k FIELDS 2 f g", payloads[i]),
                                 "[ 4102444800000 -1 ]", "[ -1 -1 ]"};
        expect_plays(&deadlines, 1);
    }
}

Test(payload, one_with_a_due_field_or_that_is_cut_short_gives_only_its_type)
{
    static const char *const payloads[] = {
        FROM_VALKEY(VALKEY_HASH("\\x01\\x00\\x00\\x00\\x00\\x00\\x00\\x00")),
        FROM_REDIS(VALKEY_HASH(YEAR_2100)),
        FROM_REDIS("\\x10\\x0a\\x12\\x00\\x00\\x00\\x04\\x00\\x85f\\x02\\xff"),
    };
    for (size_t i = 0; i < COUNT_OF(payloads); i++) {
        cr_expect_eq(play(textf("%sHGET k g -> y", payloads[i])), RIG_GUESSED, "%zu", i);
        cr_expect_eq(play(textf("%sTYPE k -> list", payloads[i])), RIG_IMPOSSIBLE, "%zu", i);
    }
}

#define FROM_REDIS_6(bytes) FROM("\\x09", bytes)

Test(payload, ziplists_give_their_contents)
{
    static const struct play plays[] = {
        {FROM_REDIS_6(
             "\\x0e\\x01&&\\x00\\x00\\x00\\x1b\\x00\\x00\\x00\\x06\\x00\\x00\\x01a\\x03\\xf8"
             "\\x02\\xfe\\xfb\\x03\\xc0,\\x01\\x04\\xf0p\\x11\\x01\\x05\\xe0\\x00\\xe6\\x8e"
             "\\xe7\\xfd\\xff\\xff\\xff\\xff") "LRANGE k 0 -1",
         "[ a 7 -5 300 70000 -9000000000 ]", "[ a 7 251 300 70000 -9000000000 ]"},
        {FROM_REDIS_6(
             "\\x0d\\x16\\x16\\x00\\x00\\x00\\x12\\x00\\x00\\x00\\x04\\x00\\x00\\x01f\\x03\\xf2"
             "\\x02\\x01g\\x03\\x01x\\xff") "HGET k f",
         "1", "2"},
        {FROM_REDIS_6(
             "\\x0c\\x18\\x18\\x00\\x00\\x00\\x15\\x00\\x00\\x00\\x04\\x00\\x00\\x01a\\x03\\x031.5"
             "\\x05\\x01b\\x03\\xf3\\xff") "ZCOUNT k 1.5 2",
         "2", "1"},
    };
    expect_plays(plays, COUNT_OF(plays));
}

#define DUMPED(count, checksum)                                                                    \
    "HSET k g x -> 1; DUMP k -> \"\\x04" count "\\x01g\\x01x\\x09\\x00" checksum "\""

Test(payload, a_dump_in_the_format_of_redis_holds_all_that_it_announces)
{
    cr_expect_eq(play(DUMPED("\\x01", "\\xd0\\x55\\xfc\\xec\\xca\\x35\\xab\\x66")), RIG_CHECKED);
    cr_expect_eq(play(DUMPED("\\x02", "\\xc6\\x65\\xfb\\xc9\\xe1\\xd3\\x50\\xc1")), RIG_IMPOSSIBLE);
    cr_expect_neq(play(DUMPED("\\x02", CHECKSUM)), RIG_IMPOSSIBLE);
}
