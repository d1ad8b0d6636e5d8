#include <criterion/criterion.h>

#include "base/words.h"
#include "store/digest.h"
#include "store/hash.h"
#include "store/list_value.h"
#include "store/set.h"
#include "store/sorted_set.h"

static const struct encoding_limits never_compact = {0};

/* Each word is a member. Its length is its score, or its deadline when it starts with '@'. */
static struct digest digest_of(enum value_type type, const char *line,
                               const struct encoding_limits *limits, enum digest_scope scope)
{
    struct value *(*const makers[])(uint64_t) = {
        [VALUE_SET] = set_new, [VALUE_SORTED_SET] = sorted_set_new, [VALUE_HASH] = hash_new};
    struct value *value = type == VALUE_LIST ? list_value_new() : makers[type](strlen(line));
    struct words words = {0};
    cr_assert(words_split(&words, slice_of(line)));
    ARRAY_EACH(word, &words.list) {
        struct member field = {.name = slice_head(*word, 1), .has_deadline = word->data[0] == '@'};
        field.deadline.ms = (int64_t)word->length;
        if (type == VALUE_LIST) {
            list_value_push(value, LIST_TAIL, *word, limits);
        } else if (type == VALUE_SET) {
            set_add(value, *word, limits);
        } else if (type == VALUE_SORTED_SET) {
            sorted_set_put(value, field.name, (double)word->length, limits);
        } else {
            hash_put(value, &field, limits);
        }
    }
    struct entry *entry = entry_new_collection(slice_of(line), value);
    struct digest digest = digest_of_value(entry, scope);
    entry_free(entry);
    words_free(&words);
    return digest;
}

Test(digest, tells_contents_apart_and_nothing_else)
{
    const struct {
        enum value_type type;
        const char *compact;
        const char *large;
        enum digest_scope scope;
        bool equal;
    } cases[] = {
        {VALUE_LIST, "a b c", "a b  c", DIGEST_DATA, true},
        {VALUE_LIST, "a b c", "b a c", DIGEST_DATA, false},
        {VALUE_LIST, "ab c", "a bc", DIGEST_DATA, false},
        {VALUE_SET, "1 2 3", "3 1  2", DIGEST_DATA, true},
        {VALUE_SET, "1 2 3", "1 2", DIGEST_DATA, false},
        {VALUE_SORTED_SET, "a bb", "bb  a", DIGEST_DATA, true},
        {VALUE_SORTED_SET, "a bb", "aa b", DIGEST_DATA, false},
        {VALUE_HASH, "a @1", "@1  a", DIGEST_DEADLINES, true},
        {VALUE_HASH, "a @1", "a @22", DIGEST_DATA, true},
        {VALUE_HASH, "a @1", "a @22", DIGEST_DEADLINES, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct digest a =
            digest_of(cases[i].type, cases[i].compact, &default_encoding_limits, cases[i].scope);
        struct digest b = digest_of(cases[i].type, cases[i].large, &never_compact, cases[i].scope);
        cr_assert_eq(digest_equal(a, b), cases[i].equal, "case %zu", i);
    }
}

static struct digest digest_with_key(unsigned db, int64_t deadline, enum digest_scope scope)
{
    struct dataset *dataset = dataset_new(2, (uint64_t)deadline);
    struct entry *entry = entry_new_string(SLICE("k"), SLICE("v"));
    if (deadline > 0) {
        entry_set_deadline(entry, (struct wall_time){deadline});
    }
    struct database *database = dataset->databases[db];
    database_add(database, entry, table_hash(&database->keys, SLICE("k")));
    struct digest digest = digest_of_dataset(dataset, scope);
    dataset_free(dataset);
    return digest;
}

Test(digest, of_a_dataset_covers_databases_and_deadlines)
{
    struct digest base = digest_with_key(0, 1, DIGEST_DATA);
    cr_assert(digest_equal(base, digest_with_key(0, 2, DIGEST_DATA)));
    cr_assert_not(digest_equal(base, digest_with_key(0, 0, DIGEST_DATA)));
    cr_assert_not(digest_equal(base, digest_with_key(1, 1, DIGEST_DATA)));
    cr_assert_not(digest_equal(digest_with_key(0, 1, DIGEST_DEADLINES),
                               digest_with_key(0, 2, DIGEST_DEADLINES)));
}

Test(digest, of_an_empty_dataset_is_forty_zeroes)
{
    struct dataset *dataset = dataset_new(2, 1);
    char text[DIGEST_TEXT_SIZE];
    digest_format(text, digest_of_dataset(dataset, DIGEST_DATA));
    cr_assert_str_eq(text, "0000000000000000000000000000000000000000");
    dataset_free(dataset);
}
