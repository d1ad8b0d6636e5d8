#include <criterion/criterion.h>

#include "harness/cluster/sim/sim.h"
#include "persist/playback.h"
#include "persist/rdb_reader.h"

#define DEL(key) "*2\r\n$3\r\nDEL\r\n$1\r\n" key "\r\n"
#define MULTI "*1\r\n$5\r\nMULTI\r\n"
#define EXEC "*1\r\n$4\r\nexec\r\n"
#define EMPTY_RDB "REDIS0003\xff"

struct listener_log {
    struct playback_consumer consumer;
    struct buffer text;
};

static struct buffer *text_of(struct playback_consumer *consumer)
{
    return &CONTAINER_OF(consumer, struct listener_log, consumer)->text;
}

static enum parse_status feed_rdb(struct playback_consumer *consumer, uint64_t size,
                                  struct buffer *input, struct error *error)
{
    buffer_append_text(text_of(consumer), "rdb");
    struct rdb_visitor visitor = {0};
    struct rdb_reader *reader = rdb_reader_new(&visitor, size);
    enum parse_status status = rdb_reader_feed(reader, input, error);
    rdb_reader_free(reader);
    return status;
}

static void begin_commands(struct playback_consumer *consumer)
{
    buffer_append_byte(text_of(consumer), '|');
}

static bool note_command(struct playback_consumer *consumer, const struct request *request,
                         struct error *error)
{
    buffer_append(text_of(consumer), request->args[1]);
    return !slice_is(request->args[1], "!") || error_set(error, "refused");
}

/* The keys that were played, and then any torn tail or error. Valid until the next call. */
static const char *play(struct slice first, struct slice second)
{
    static struct listener_log log = {.consumer = {feed_rdb, begin_commands, note_command}};
    buffer_clear(&log.text);
    struct sim *sim = sim_new(1);
    struct sim_machine *machine = sim_add_machine(sim, "a");
    sim_put_file(machine, "one", first);
    sim_put_file(machine, "two", second);
    struct playback playback = {
        .host = sim_boot(machine), .consumer = &log.consumer, .is_aof = true};
    struct error error;
    cr_assert(playback_add_file(&playback, "one", &error));
    cr_assert(playback_add_file(&playback, "two", &error));
    enum parse_status status;
    while ((status = playback_step(&playback, &error)) == PARSE_INCOMPLETE) {
    }
    if (status == PARSE_INVALID) {
        buffer_printf(&log.text, " %s", error.message);
    } else if (playback.torn.path != NULL) {
        buffer_printf(&log.text, " torn %s %lu", playback.torn.path, playback.torn.offset);
    }
    playback_free(&playback);
    sim_free(sim);
    return buffer_text(&log.text);
}

Test(playback, plays_a_preamble_and_then_commands_without_wrappers)
{
    cr_assert_str_eq(play(SLICE(EMPTY_RDB DEL("a")), SLICE("#TS:1\r\n" MULTI DEL("b") "#x\r\n" DEL(
                                                         "c") EXEC MULTI EXEC EXEC DEL("d"))),
                     "rdb|a|bcd");
}

Test(playback, a_cut_anywhere_leaves_whole_units)
{
    struct slice file = SLICE(DEL("a") MULTI DEL("b") DEL("c") EXEC);
    for (size_t length = 21; length < file.length; length++) {
        cr_assert_str_eq(play(SLICE(""), slice_head(file, length)), "||a torn two 20");
    }
    cr_assert_str_eq(play(SLICE(""), slice_head(file, 19)), "|| torn two 0");
}

Test(playback, only_the_last_file_with_bytes_may_be_torn)
{
    cr_assert_str_eq(play(SLICE(DEL("a") "*2"), SLICE("")), "|a| torn one 20");
    cr_assert_str_eq(play(SLICE(DEL("a") "*2"), SLICE(DEL("b"))),
                     "|a one: at offset 20: it is cut short, and other files follow it");
}

Test(playback, zeroes_are_a_torn_tail_only_if_nothing_follows_them)
{
    static char file[400 * KIB] = DEL("a") "*2\r\n$3\r\nD";
    cr_assert_str_eq(play(SLICE(""), (struct slice){file, sizeof file}), "||a torn two 20");
    file[sizeof file - 1] = 'x';
    cr_assert_str_eq(play(SLICE(""), (struct slice){file, sizeof file}),
                     "||a two: at offset 20: expected CRLF after bulk data");
}

Test(playback, a_transaction_may_span_chunks)
{
    struct buffer file = {0};
    buffer_append_text(&file, MULTI);
    for (int i = 0; i < 20000; i++) {
        buffer_append_text(&file, DEL("a"));
    }
    cr_assert_str_eq(play(SLICE(""), buffer_slice(&file)), "|| torn two 0");
    buffer_append_text(&file, EXEC);
    cr_assert_eq(strlen(play(SLICE(""), buffer_slice(&file))), 20002);
    buffer_free(&file);
}

Test(playback, refuses_damage_in_the_middle)
{
    static const char *const cases[][2] = {
        {"DEL b\r\n", "no command starts with the byte 0x44"},
        {"*2\r\n$x\r\n", "invalid bulk length"},
        {"*0\r\n", "a command is empty"},
        {"*2\r\n$3\r\nDEL\r\n$999\r\nb\r\n", "a length reaches over the commands that follow"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *file = text_format(DEL("a") "%s" DEL("c"), cases[i][0]);
        char *expected = text_format("||a two: at offset 20: %s", cases[i][1]);
        cr_assert_str_eq(play(SLICE(""), slice_of(file)), expected);
        free(file);
        free(expected);
    }
    cr_assert_str_eq(play(SLICE(""), SLICE(MULTI DEL("a") MULTI DEL("b") EXEC)),
                     "|| two: at offset 35: a transaction has no EXEC before the next MULTI");
    cr_assert_str_eq(play(SLICE(DEL("a") DEL("!")), SLICE("")), "|a! one: at offset 20: refused");
}
