#include "tests/support/generator.h"

#include <criterion/criterion.h>
#include <ctype.h>
#include <inttypes.h>

#include "base/glob.h"
#include "tests/support/render.h"

#define SMALL "0 1 1 2 2 3 5 -1 -1 -2 -3 9"
#define EXTREME "9223372036854775807 -9223372036854775808 4294967296 -100 1.5 abc '' inf 007 +1"
#define WORDS "a b c d 1 2 3 10 -5 2.5 '' 'x y' \"\\xff\""
#define SCORES "0 1 2 2 3 -1 1.5 -2.25 inf -inf 100"
#define IDS "0 1 1 2 2 2-1 3 3 3-1 3-2 4 4 4-1"
#define BOUNDS "-inf +inf 0 1 2 3 (1 (3 -1 - + [a [c (b (d"

/* What each word of a syntax line stands for. */
static const struct {
    const char *names;
    const char *values;
} pools[] = {
    {"value old element pivot member field arg", WORDS},
    {"start end index offset n count", SMALL},
    {"amount", SMALL " 0.5 -1.25"},
    {"score weight", SCORES},
    {"min max", BOUNDS},
    {"id", IDS},
    {"first-id", IDS " - - - - - - (2 (4-0 +"},
    {"last-id", IDS " + + + + + + (3 (4-0 -"},
    {"after-id", IDS " $ + 0 0"},
    {"from-id", "> > > > > > 0 0 3"},
    {"length", "0 2 3 4 5 6 8 8 12 20"},
    {"group", "g g g h"},
    {"consumer producer message", "ann bob cy"},
    {"idle-ms", "0 0 0 0 100000000"},
    {"delivery-ms", "1 1000000000000 -1 9000000000000"},
    {"width", "u1 u4 u8 i5 i8 i16 u63 i64 u64"},
    {"place", "0 1 7 8 13 #1 #2"},
    {"integer", SMALL " 100 200 -200 9223372036854775807"},
    {"lookup", "# s* s* h*->a nosort"},
    {"digest", "e6c632b61e964e1f 65CD25028F98F158"},
    {"db", "0 0 1 1 16"},
    {"timeout", "0.01 0"},
    {"cursor", "0"},
    {"pattern", "* s* ?1 [a-c] [^s]*"},
    {"type", "string list hash stream"},
    {"payload", "\"\\x00\\x01v\\t\\x00\\x41\\xfa\\x9f\\x7e\\x4d\\xbe\\xe9\\x7f\" junk"},
};

const char *const generator_stream_setup[] = {
    "DEL x1",
    "XADD x1 1 a 1",
    "XADD x1 2 a 2",
    "XADD x1 2-1 b 3",
    "XADD x1 3 a 4",
    "XGROUP CREATE x1 g 0",
    "XREADGROUP GROUP g ann COUNT 3 STREAMS x1 >",
    NULL,
};

struct drawing {
    const struct command *command;
    struct random *random;
    bool short_ttls;
    ARRAY(const char *) words;
    size_t counter_at; /* a numkeys or numfields that is still to be filled in, or 0 */
    const char *counted;
    int count;
};

static const char *pick(struct random *random, const char *values)
{
    struct words words = {0};
    struct buffer word = {0};
    words_split(&words, slice_of(values));
    append_word(&word, words.list.items[random_below(random, words.list.count)]);
    const char *text = textf("%s", buffer_text(&word));
    buffer_free(&word);
    words_free(&words);
    return text;
}

/* Mostly a key of the type that the command is for. */
static const char *draw_key(const struct drawing *drawing)
{
    static const char *const by_group[][2] = {
        {"Strings", "s1 s2 s3"},    {"Lists", "l1 l2"},
        {"Hashes", "h1 h2"},        {"Deadlines of hash fields", "h1 h2"},
        {"Sets", "t1 t2"},          {"Sorted sets", "z1 z2"},
        {"Streams", "x1 x1 x1 x2"},
    };
    const char *keys = GENERATOR_KEYS;
    for (size_t group = 0; group < command_group_count; group++) {
        const struct command_group *each = command_groups[group];
        bool is_own =
            drawing->command >= each->commands && drawing->command < each->commands + each->count;
        for (size_t i = 0; is_own && i < COUNT_OF(by_group); i++) {
            keys = strcmp(each->title, by_group[i][0]) == 0 ? by_group[i][1] : keys;
        }
    }
    return pick(drawing->random, random_chance(drawing->random, 0.93) ? keys : GENERATOR_KEYS);
}

/* Long ones are far apart, so that no comparison of two depends on when they were sent. */
static const char *draw_time(const struct drawing *drawing, struct slice name)
{
    struct slice option = slice_of(*ARRAY_LAST(&drawing->words));
    bool is_unix = slice_starts_with(name, "unix") || slice_is_among(option, "exat pxat");
    bool is_ms = slice_is_among(name, "milliseconds unix-ms") || slice_is_among(option, "px pxat");
    if (random_chance(drawing->random, 0.1)) {
        return pick(drawing->random, is_unix ? "1 0 -1" : "0 -1");
    }
    int64_t seconds = drawing->short_ttls && !is_unix
                          ? random_between(drawing->random, 1, 3)
                          : 1000 * random_between(drawing->random, 1, 90000);
    return textf("%" PRId64, (seconds + (is_unix ? INT64_C(4000000000) : 0)) * (is_ms ? 1000 : 1));
}

static const char *draw_word(struct drawing *drawing, struct slice name)
{
    drawing->count += drawing->counter_at != 0 && slice_is(name, drawing->counted);
    if (!islower((unsigned char)name.data[0])) {
        return textf("%.*s", SLICE_ARGS(name));
    }
    if (slice_is_among(name, "numkeys numfields numids")) {
        drawing->counter_at = drawing->words.count;
        drawing->counted = slice_is(name, "numkeys")  ? "key"
                           : slice_is(name, "numids") ? "id"
                                                      : "field";
        return "";
    }
    if (slice_is(name, "new-id")) {
        /* Only the replay of effects can be compared when the clock gives the ID. */
        bool is_timed = drawing->short_ttls && strcmp(drawing->words.items[1], "x2") == 0;
        return is_timed ? "*" : pick(drawing->random, IDS " 1-* 1-* 2-* 2-* 3-* 3-* 4-* 4-*");
    }
    if (slice_is_among(name, "key new-key source target")) {
        return draw_key(drawing);
    }
    if (slice_is_among(name, "time seconds milliseconds unix-seconds unix-ms")) {
        return draw_time(drawing, name);
    }
    for (size_t i = 0; i < COUNT_OF(pools); i++) {
        if (slice_is_among(name, pools[i].names)) {
            return pick(drawing->random, pools[i].values);
        }
    }
    cr_assert_fail("no generator for '%.*s' in %s", SLICE_ARGS(name), drawing->command->name);
    return "";
}

/* Takes the text up to a separator that is outside all brackets. */
static struct slice take_outside_brackets(struct slice *rest, char separator)
{
    size_t length = 0;
    for (int depth = 0; length < rest->length && (depth > 0 || rest->data[length] != separator);
         length++) {
        char c = rest->data[length];
        depth += (c == '[' || c == '<') - (c == ']' || c == '>');
    }
    struct slice part = slice_head(*rest, length);
    *rest = slice_skip(*rest, MIN(length + 1, rest->length));
    return part;
}

static void expand(struct drawing *drawing, struct slice syntax)
{
    struct slice chosen = {0};
    for (uint64_t seen = 1; syntax.length > 0; seen++) {
        struct slice alternative = take_outside_brackets(&syntax, '|');
        chosen = random_below(drawing->random, seen) == 0 ? alternative : chosen;
    }
    while (chosen.length > 0) {
        struct slice part = take_outside_brackets(&chosen, ' ');
        if (part.data[0] == '[' || part.data[0] == '<') {
            bool repeats = memmem(part.data, part.length, "...]", 4) == part.data + part.length - 4;
            int64_t times = part.data[0] == '<'
                                ? 1
                                : random_between(drawing->random, repeats ? 0 : -1, 1 + repeats);
            for (; times > 0; times--) {
                expand(drawing, (struct slice){part.data + 1, part.length - 2});
            }
        } else if (!slice_is(part, "...")) {
            const char *word = draw_word(drawing, part);
            ARRAY_PUSH(&drawing->words, word);
        }
    }
}

static void spoil(struct drawing *drawing)
{
    size_t at = random_below(drawing->random, drawing->words.count);
    const char *word = drawing->words.items[at];
    if (at == 0) {
        ARRAY_PUSH(&drawing->words, pick(drawing->random, "NX XX GT COUNT junk 1"));
    } else if (random_chance(drawing->random, 0.3)) {
        ARRAY_REMOVE(&drawing->words, at);
    } else if (!slice_is_among(slice_of(word), GENERATOR_KEYS)) {
        /* A TTL of 100 ms would make the outcome depend on the machine's load. */
        const char *syntax = drawing->command->syntax;
        bool takes_ms = strstr(syntax, "PX") != NULL || strstr(syntax, "milliseconds") != NULL;
        drawing->words.items[at] = pick(drawing->random, takes_ms ? EXTREME : EXTREME " 100");
    }
}

const char *generator_draw(const struct command *command, struct random *random, bool short_ttls)
{
    struct drawing drawing = {.command = command, .random = random, .short_ttls = short_ttls};
    struct slice subcommand = slice_of(command->name);
    struct slice name = slice_take_until(&subcommand, '|');
    ARRAY_PUSH(&drawing.words, textf("%.*s %.*s", SLICE_ARGS(name), SLICE_ARGS(subcommand)));
    expand(&drawing, slice_of(command->syntax));
    if (drawing.counter_at != 0) {
        drawing.words.items[drawing.counter_at] = textf("%d", drawing.count);
    }
    if (random_chance(random, 0.12)) {
        spoil(&drawing);
    }
    const char *line = drawing.words.items[0];
    for (size_t i = 1; i < drawing.words.count; i++) {
        line = textf("%s %s", line, drawing.words.items[i]);
    }
    ARRAY_FREE(&drawing.words);
    return line;
}

bool generator_has_wide_index(const char *line)
{
    return glob_match(SLICE("*l[si][en][td]* 4294967296*"), slice_of(line)) ||
           glob_match(SLICE("*l[si][en][td]*922337203685477580[78]*"), slice_of(line));
}

bool generator_gets_two_replies(const char *line)
{
    return glob_match(SLICE("set *IFD* GET*"), slice_of(line));
}

/* Scripts have tests of their own, and reach data only through these. */
bool generator_covers(const struct command *command)
{
    return (command->flags & (COMMAND_WRITE | COMMAND_READONLY)) &&
           !slice_starts_with(slice_of(command->name), "eval");
}

/* Keys are made more often than they are wiped out, or most commands would meet nothing. */
const struct command *generator_pick(struct random *random)
{
    bool fills = random_chance(random, 0.25);
    const struct command *picked = NULL;
    struct command_walk walk = {0};
    uint64_t total = 0;
    for (const struct command *command; (command = command_walk_next(&walk)) != NULL;) {
        struct slice name = slice_of(command->name);
        uint64_t weight = fills ? slice_is_among(name, "set hset rpush sadd zadd xadd")
                          : slice_is_among(name, "flushdb flushall swapdb") ? 1
                                                                            : 8;
        total += generator_covers(command) ? weight : 0;
        picked = generator_covers(command) && weight > 0 && random_below(random, total) < weight
                     ? command
                     : picked;
    }
    return picked;
}
