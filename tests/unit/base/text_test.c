/* Numbers, words and patterns. */
#include <criterion/criterion.h>
#include <math.h>

#include "base/glob.h"
#include "base/number.h"
#include "base/random.h"
#include "base/words.h"

Test(number, integers_have_one_spelling)
{
    static const char *const refused[] = {
        "", "-", "-0", "+1", "01", " 1", "1 ", "9223372036854775808", "1e3"};
    int64_t value;
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        cr_assert_not(parse_int64(slice_of(refused[i]), &value), "%s", refused[i]);
    }
    cr_assert(parse_int64(SLICE("-9223372036854775808"), &value) && value == INT64_MIN);
}

Test(number, doubles_are_spelt_as_redis_8_does)
{
    static const char *const spellings[] = {
        "0",
        "1.5",
        "-2.25",
        "inf",
        "4000000000000000000",
        "5e+18",
        "-9223372036854776000",
        "12345678901230000000",
        "1.234567890123e+20",
        "0.000001",
        "1e-7",
        "1.2345678e-4",
        "0.0012345678",
        "1234.1234567",
        "1.23451234567e+4",
    };
    char text[NUMBER_TEXT_SIZE];
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        struct slice spelt = format_double(text, strtod(spellings[i], NULL));
        cr_assert(slice_is(spelt, spellings[i]), "%.*s, not %s", SLICE_ARGS(spelt), spellings[i]);
    }
}

Test(number, every_double_reads_back_as_itself)
{
    struct random random = random_stream(1, "doubles");
    char text[NUMBER_TEXT_SIZE];
    for (int i = 0; i < 20000; i++) {
        double value = ldexp(random_fraction(&random) - 0.5,
                             (int)random_between(&random, i % 2 ? -1000 : -30, 90));
        double back;
        cr_assert(parse_double(format_double(text, value), &back) && back == value, "%a", value);
    }
}

Test(words, any_bytes_survive_quoting)
{
    struct random random = random_stream(1, "words");
    struct words words = {0};
    struct buffer line = {0};
    for (int i = 0; i < 5000; i++) {
        char bytes[6];
        struct slice word = {bytes, random_below(&random, sizeof bytes + 1)};
        for (size_t at = 0; at < word.length; at++) {
            bytes[at] = (char)random_next(&random);
            if (random_chance(&random, 0.5)) {
                bytes[at] = "\"'\\ \nx"[random_below(&random, 6)];
            }
        }
        buffer_clear(&line);
        append_word(&line, word);
        cr_assert(words_split(&words, buffer_slice(&line)) && words.list.count == 1 &&
                  slice_equal(words.list.items[0], word));
    }
    words_free(&words);
    buffer_free(&line);
}

Test(words, nothing_printable_can_command_a_terminal)
{
    struct buffer text = {0};
    append_printable(&text, SLICE("é\033[2J\xc2\x9b\xff"));
    cr_assert_str_eq(buffer_text(&text), "é\\x1b[2J\\xc2\\x9b\\xff");
    buffer_free(&text);
}

Test(glob, patterns_match_as_in_redis_and_a_hostile_one_ends)
{
    cr_assert(glob_match(SLICE("h[a-e]l?o*"), SLICE("hello there")));
    cr_assert(glob_match(SLICE("a\\*"), SLICE("a*")));
    cr_assert_not(glob_match(SLICE("h[^e]llo"), SLICE("hello")));
    char text[200];
    memset(text, 'a', sizeof text);
    cr_assert_not(glob_match(SLICE("*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b"),
                             (struct slice){text, sizeof text}));
}
