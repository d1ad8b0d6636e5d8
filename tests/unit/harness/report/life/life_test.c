/* Times are in milliseconds, from a Unix time of 1,000,000 ms. Node 0 is a, and 1 is its replica.
 */
#include <criterion/criterion.h>
#include <inttypes.h>

#include "base/clock.h"
#include "base/words.h"
#include "harness/report/life/life.h"

#define OK (&(struct resp_value){.type = RESP_STATUS, .text = SLICE("OK")})
#define ONE (&(struct resp_value){.type = RESP_INTEGER, .text = SLICE("1"), .integer = 1})
#define NIL (&(struct resp_value){.type = RESP_NULL})

static struct history history;
static struct words words;
static struct buffer text;

static void happen(int64_t time, struct history_event event)
{
    event.start = event.end = time * MILLISECOND;
    history_add_event(&history, &event);
}

static void begin(void)
{
    history.epoch_us = 1000 * SECOND;
    history_add_node(&history, SLICE("a"), NULL);
    history_add_node(&history, SLICE("b"), NULL);
    history_add_client(&history, SLICE("c"));
    happen(1000, (struct history_event){.kind = EVENT_HEAL, .node = NO_NODE});
}

static void forget(void)
{
    history_free(&history);
    words_free(&words);
    buffer_free(&text);
}

TestSuite(life, .init = begin, .fini = forget);

/* Without a reply, the outcome stays unknown. */
static void send_at(int64_t time, const char *command, const struct resp_value *reply)
{
    cr_assert(words_split(&words, slice_of(command)));
    size_t index =
        history_invoke(&history, &(struct history_operation){.args = words.list.items,
                                                             .count = words.list.count,
                                                             .start = time * MILLISECOND});
    if (reply != NULL) {
        history_complete(&history, index, time * MILLISECOND, reply);
    }
}

static void sync_at(int64_t time)
{
    history_add_link(
        &history, &(struct history_link){.replica = 1, .full = true, .start = time * MILLISECOND});
}

static void stream(int64_t seen, int64_t delivered, const char *command)
{
    cr_assert(words_split(&words, slice_of(command)));
    history_stream(
        &history, 0,
        &(struct history_command){words.list.items, words.list.count, seen, seen * MILLISECOND, 0});
    history_deliver(&history, 0, seen, delivered * MILLISECOND);
}

static void append_time(const char *before, int64_t time)
{
    if (time != TIME_NEVER) {
        buffer_printf(&text, "%s%" PRId64, before, time / MILLISECOND);
    }
}

static const char *life_of(int node, int db, const char *key)
{
    static const char *const states[] = {"absent", "stored", "hidden", "expired", "unknown"};
    struct lives lives = lives_retell(&history);
    buffer_clear(&text);
    ARRAY_EACH(span, &lives.spans) {
        if (span->node == node && span->db == db && slice_is(span->key, key)) {
            buffer_printf(&text, "%s%s", text.length > 0 ? ", " : "", states[span->state]);
            append_time(" ", span->start);
            append_time("-", span->end);
            append_time(" due ", span->state == LIFE_STORED ? span->deadline : TIME_NEVER);
            buffer_append_text(&text, span->ends_in_deletion ? " deleted" : "");
        }
    }
    lives_free(&lives);
    return buffer_text(&text);
}

Test(life, a_key_is_hidden_from_its_deadline_until_the_deletion_reaches_the_node)
{
    sync_at(1);
    send_at(10, "SET k v PX 100", OK);
    stream(11, 20, "SET k v PXAT 1000110");
    stream(150, 300, "DEL k");
    cr_expect_str_eq(life_of(0, 0, "k"), "stored 10-110 due 110, hidden 110-150 deleted");
    cr_expect_str_eq(life_of(1, 0, "k"), "stored 20-110 due 110, hidden 110-300 deleted");
}

Test(life, without_a_stream_the_deletion_is_not_claimed)
{
    send_at(10, "SET k v PX 100", OK);
    send_at(20, "SET k w NX PX 500", NIL);
    cr_expect_str_eq(life_of(0, 0, "k"), "stored 10-110 due 110, expired 110");
}

Test(life, a_late_extension_brings_a_key_back_on_the_replica)
{
    send_at(10, "SET k v PX 100", OK);
    sync_at(20);
    send_at(100, "PEXPIRE k 5000", ONE);
    stream(101, 200, "PEXPIREAT k 1005100");
    cr_expect_str_eq(life_of(0, 0, "k"), "stored 10 due 5100");
    cr_expect_str_eq(life_of(1, 0, "k"),
                     "stored 20-110 due 110, hidden 110-200, stored 200 due 5100");
}

Test(life, each_node_goes_by_its_own_clock)
{
    send_at(10, "SET k v PX 500", OK);
    sync_at(20);
    happen(100, (struct history_event){.kind = EVENT_CLOCK, .node = 1, .offset_us = SECOND});
    happen(200, (struct history_event){.kind = EVENT_CLOCK, .node = 1, .drift_ppm = 1000000});
    cr_expect_str_eq(life_of(1, 0, "k"),
                     "stored 20-100 due 510, hidden 100-200, stored 200-355 due 355, hidden 355");
}

Test(life, follows_databases_transactions_and_flushes)
{
    struct resp_value replies[] = {*OK, *OK};
    send_at(10, "SELECT 2", OK);
    send_at(20, "MULTI", OK);
    send_at(21, "SET old v PX 900", OK);
    send_at(22, "RENAME old new", OK);
    send_at(30, "EXEC", &(struct resp_value){.type = RESP_ARRAY, .items = replies, .count = 2});
    send_at(40, "FLUSHALL", OK);
    cr_expect_str_eq(life_of(0, 2, "new"), "stored 30-40 due 930 deleted");
    cr_expect_str_eq(life_of(0, 0, "new"), "");
}

Test(life, a_write_without_a_reply_and_a_restart_leave_it_unknown)
{
    happen(0, (struct history_event){.kind = EVENT_START, .peer = NO_NODE});
    send_at(10, "SET k v", OK);
    send_at(20, "DEL k", NULL);
    send_at(30, "SET k v", OK);
    happen(40, (struct history_event){.kind = EVENT_KILL});
    happen(50, (struct history_event){.kind = EVENT_START, .peer = NO_NODE});
    cr_expect_str_eq(life_of(0, 0, "k"), "stored 10-20, unknown 20-30, stored 30-40, unknown 50");
}
