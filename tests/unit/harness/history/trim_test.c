#include <criterion/criterion.h>

#include "base/words.h"
#include "harness/history/describe.h"
#include "harness/history/trim.h"
#include "tests/support/render.h"

static struct history history;
static int64_t now;
static const struct resp_value ok = {.type = RESP_STATUS, .text = {"OK", 2}};

static void begin(void)
{
    history_add_node(&history, SLICE("a"), NULL);
    history_add_node(&history, SLICE("b"), NULL);
    history_add_client(&history, SLICE("app"));
}

static void end(void)
{
    history_free(&history);
}

TestSuite(trim, .init = begin, .fini = end);

static size_t ask(int connection, const char *line)
{
    struct words words = {0};
    words_split(&words, slice_of(line));
    size_t number = history_invoke(&history, &(struct history_operation){.connection = connection,
                                                                         .args = words.list.items,
                                                                         .count = words.list.count,
                                                                         .start = ++now});
    words_free(&words);
    return number;
}

static void run(int connection, const char *line)
{
    size_t number = ask(connection, line);
    history_complete(&history, number, ++now, &ok);
}

static const char *operations(void)
{
    struct buffer text = {0};
    ARRAY_EACH(operation, &history.operations) {
        describe_command(&text, operation->args, operation->count);
        buffer_append_text(&text, operation->end == TIME_NEVER ? "?; " : "; ");
    }
    const char *copy = textf("%s", buffer_text(&text));
    buffer_free(&text);
    return copy;
}

Test(trim, keeps_what_later_commands_depend_on)
{
    run(1, "SELECT 1");
    run(1, "SELECT 2");
    run(1, "MULTI");
    run(1, "EXEC");
    run(1, "EVAL text 0");
    run(2, "SELECT 3");
    run(2, "EVAL text 0");
    ask(2, "INCR lost");
    history_add_disconnect(&history, &(struct history_disconnect){.connection = 2});
    run(1, "MULTI");
    run(1, "SET k v");
    size_t blocked = ask(3, "BLPOP jobs 0");
    for (int round = 0; round < 2; round++) {
        run(4, "GET k");
        history_trim(&history, ++now, MIB);
        cr_assert_str_eq(operations(),
                         "SELECT 2; SCRIPT LOAD text; MULTI; SET k v; BLPOP jobs 0?; ");
        cr_assert(ARRAY_LAST(&history.events)->kind == EVENT_UNRECORDED &&
                  ARRAY_LAST(&history.events)->end == now);
    }
    run(1, "EXEC");
    history_complete(&history, blocked, ++now, &ok);
    assert_contains(operations(), "BLPOP jobs 0; EXEC; ");
}

Test(trim, a_command_that_is_dropped_unanswered_may_take_effect_at_any_time)
{
    size_t number = ask(1, "INCR n");
    history_trim(&history, ++now, 0);
    cr_assert_eq(ARRAY_LAST(&history.events)->end, TIME_NEVER);
    ask(1, "GET n");
    history_complete(&history, number, ++now, &ok);
    cr_assert_str_eq(operations(), "GET n?; ");
}

Test(trim, a_link_goes_on_from_what_its_replica_has_whole)
{
    static const char *const names[] = {"SELECT", "DEL", "MULTI", "DEL", "EXEC"};
    size_t link = history_add_link(&history, &(struct history_link){.replica = 1, .full = true});
    for (int64_t i = 0; i < (int64_t)COUNT_OF(names); i++) {
        const struct slice args[] = {slice_of(names[i]), SLICE("1")};
        history_stream(&history, link, &(struct history_command){args, 2, 10 * (i + 1), i, 0});
    }
    history_deliver(&history, link, 40, 7);
    history_trim(&history, 8, MIB);
    const struct history_link *rest = &history.links.items[link];
    cr_assert(!rest->full && rest->offset == 20 && rest->commands.count == 4 &&
              rest->delivered_count == 3);
    cr_assert(slice_is(rest->commands.items[0].args[0], "select") &&
              slice_is(rest->commands.items[1].args[0], "multi"));
}
