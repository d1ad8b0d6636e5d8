/* Histories are written here with ' for ". */
#include <criterion/criterion.h>

#include "harness/history/file.h"
#include "tests/support/render.h"

#define HEADER "{'lapse_history': 1}\n"
#define LINK(rest) "{'event': 'link', 'node': 'a', 'peer': 'b', 'start': 1" rest "}\n"

static struct history history;

static void forget(void)
{
    history_free(&history);
}

TestSuite(history_file, .fini = forget);

/* Returns the error, or "". */
static const char *try_read(const char *lines)
{
    static struct error error;
    char *text = text_format("%s", lines);
    for (char *quote = text; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    FILE *file = fmemopen(text, strlen(text), "r");
    forget();
    bool good = history_read(&history, file, &error);
    fclose(file);
    free(text);
    return good ? "" : error.message;
}

/* Reads, writes and reads again, so that what is asserted holds for the writer too. */
static void read_twice(const char *lines)
{
    cr_assert_str_empty(try_read(lines));
    char *text;
    size_t length;
    FILE *file = open_memstream(&text, &length);
    history_write(&history, file);
    fclose(file);
    cr_assert_str_empty(try_read(text));
    free(text);
}

Test(history_file, a_link_event_has_a_size)
{
    static const struct {
        const char *lines;
        struct link_size size;
    } cases[] = {
        {HEADER LINK(", 'delay_us': 5, 'rate': 6, 'cut': true, 'lose_reply': 2"),
         {5, 6, false, true, 2}},
        {HEADER LINK(", 'stall': true"), {.stall = true}},
        {HEADER LINK(", 'delay_us': 0, 'text': 'delay 1s'"), {0}},
        {HEADER LINK(", 'rate': 9") LINK(", 'delay_us': 3"), {.delay_us = 3}},
        {HEADER LINK(", 'text': 'delay 200ms'"), {.delay_us = 200000}},
        {HEADER LINK(", 'text': 'stall, delay 1.5s, rate 64kb, cut after 10'"),
         {1500000, 65536, true, true, 0}},
        {HEADER LINK(", 'text': 'stall, delay 2m'") LINK(", 'text': 'no stall, rate 500'"),
         {.delay_us = 120000000, .rate = 500}},
        {HEADER LINK(", 'text': 'delay 1s'") "{'event': 'heal', 'start': 1}\n" LINK(
             ", 'text': 'rate 5'"),
         {.rate = 5}},
        {HEADER "{'event': 'partition', 'node': 'b', 'peer': 'a', 'start': 1}\n" LINK(
             ", 'text': 'rate 5'"),
         {.rate = 5, .stall = true}},
        {HEADER LINK(", 'text': 'a bad cable'"), {.stall = true}},
        {HEADER LINK(""), {.stall = true}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        read_twice(cases[i].lines);
        const struct link_size *got = &ARRAY_LAST(&history.events)->link;
        const struct link_size *want = &cases[i].size;
        cr_expect(got->delay_us == want->delay_us && got->rate == want->rate &&
                      got->stall == want->stall && got->cut == want->cut &&
                      got->lose_reply == want->lose_reply,
                  "%s", cases[i].lines);
    }
}

#define CUT_OFF "{'event': 'partition', 'node': 'clients', 'peer': 'a', 'start': 1}\n"

Test(history_file, clients_are_a_party_to_link_faults_unless_a_node_has_that_name)
{
    read_twice(HEADER CUT_OFF);
    cr_assert(history.events.items[0].node == NODE_CLIENTS && history.nodes.count == 1);
    read_twice(HEADER "{'event': 'start', 'node': 'clients', 'start': 0}\n" CUT_OFF);
    cr_assert(history.events.items[1].node == 0 && history.nodes.count == 2);
}

Test(history_file, messages_disconnects_and_alarms_are_kept)
{
    read_twice(HEADER "{'event': 'message', 'client': 'w', 'node': 'a', 'connection': 2, "
                      "'time': 7, 'value': ['message', 'news', 'hello']}\n"
                      "{'event': 'disconnect', 'client': 'w', 'node': 'a', 'connection': 2, "
                      "'start': 8, 'end': 9}\n"
                      "{'event': 'diverged', 'node': 'a', 'start': 1, 'end': 2}\n");
    const struct history_message *message = &history.messages.items[0];
    cr_assert(message->connection == 2 && message->time == 7);
    cr_assert(slice_is(message->value->items[2].text, "hello"));
    cr_assert(history.disconnects.items[0].start == 8 && history_duration(&history) == 9);
    cr_assert(history.clients.count == 1 && history.events.items[0].kind == EVENT_DIVERGED);
}

Test(history_file, no_lease_patterns_differ_from_an_empty_list)
{
    read_twice(HEADER);
    cr_assert_not(history.has_leases);
    read_twice("{'lapse_history': 1, 'leases': []}");
    cr_assert(history.has_leases && history.leases.count == 0);
    read_twice("{'lapse_history': 1, 'leases': ['lock:*', 'x']}");
    cr_assert(history.leases.count == 2 && slice_is(history.leases.items[0], "lock:*"));
}
