#include "harness/wire/connection.h"
#include "tests/support/host_rig.h"

static struct host_rig *rig;
static struct acceptor server;
static struct speaker node;
static struct history history;
static struct stage stage;
static struct connection *connection;

static struct address address_of(struct cluster *cluster, size_t index)
{
    (void)cluster;
    (void)index;
    return (struct address){"127.0.0.1", server.listener->port};
}

static void begin(void)
{
    static const struct cluster_ops ops = {.address = address_of};
    static struct cluster cluster = {.ops = &ops};
    rig = host_rig_new(HOST_RIG_SIMULATED);
    acceptor_open(&server, rig->host, 0, false);
    history_add_node(&history, SLICE("a"), NULL);
    stage = (struct stage){.host = rig->host,
                           .cluster = &cluster,
                           .history = &history,
                           .started = host_now(rig->host)};
    connection = connection_new(&stage, 0, stage_new_client(&stage), SECOND);
}

static void end(void)
{
    connection_free(connection);
    speaker_close(&node);
    listener_close(server.listener);
    history_free(&history);
    host_rig_free(rig);
}

TestSuite(connection, .init = begin, .fini = end);

static void answer(const char *command, const char *bytes)
{
    CONNECTION_SEND(connection, NULL, NULL, slice_of(command));
    while (server.accepted == NULL) {
        host_rig_turn(rig);
    }
    speaker_open(&node, server.accepted);
    while (node.received.length == 0) {
        host_rig_turn(rig);
    }
    speaker_send(&node, slice_of(bytes));
    host_rig_run_for(rig, 2 * SECOND);
}

static void assert_complaint(const char *text)
{
    cr_assert(history.events.count == 1 && history.events.items[0].kind == EVENT_BAD_REPLY);
    cr_assert(slice_is(history.events.items[0].text, text));
}

Test(connection, a_second_reply_to_one_command_is_recorded)
{
    answer("PING", "+PONG\r\n+PONG\r\n");
    assert_complaint("a reply to no command");
}

Test(connection, bytes_that_are_not_resp_are_recorded)
{
    answer("PING", "$2\r\nPONG\r\n");
    assert_complaint("malformed reply: a string is longer than announced");
}

Test(connection, an_error_may_come_unasked)
{
    answer("PING", "+PONG\r\n-ERR closing\r\n");
    cr_assert(history.operations.items[0].reply != NULL && history.events.count == 0);
}

Test(connection, an_attribute_is_passed_over)
{
    answer("PING", "|1\r\n+hits\r\n:1\r\n+PONG\r\n");
    cr_assert(slice_is(history.operations.items[0].reply->text, "pong"));
    cr_assert_eq(history.events.count, 0);
}

Test(connection, a_reply_too_deep_for_the_parser_is_not_blamed_on_the_node)
{
    struct buffer reply = {0};
    for (int depth = 0; depth <= RESP_MAX_DEPTH; depth++) {
        buffer_append_text(&reply, "*1\r\n");
    }
    buffer_append_text(&reply, ":1\r\n");
    answer("EVAL", buffer_text(&reply));
    buffer_free(&reply);
    cr_assert(history.disconnects.count == 1 && history.events.count == 0);
}

Test(connection, anything_may_follow_a_sync)
{
    answer("PSYNC", "+CONTINUE\r\n*1\r\n$4\r\nPING\r\n$2\r\nREDIS");
    cr_assert(history.operations.items[0].reply != NULL && history.events.count == 0);
}

Test(connection, one_that_times_out_was_open_until_then)
{
    answer("KEYS", "*2\r\n$1\r\nk\r\n");
    cr_assert(history.disconnects.count == 1 && history.disconnects.items[0].start >= SECOND);
}
