#include "harness/wire/connection.h"
#include "tests/support/played_node.h"

static struct played_node node;
static struct connection *connection;

static void begin(void)
{
    played_node_open(&node, HOST_RIG_SIMULATED);
    connection = connection_new(&node.stage, 0, stage_new_client(&node.stage), SECOND);
}

static void end(void)
{
    connection_free(connection);
    played_node_close(&node);
}

TestSuite(connection, .init = begin, .fini = end);

static void answer(const char *command, const char *bytes)
{
    CONNECTION_SEND(connection, NULL, NULL, slice_of(command));
    played_node_accept(&node);
    while (node.speaker.received.length == 0) {
        host_rig_turn(node.rig);
    }
    speaker_send(&node.speaker, slice_of(bytes));
    host_rig_run_for(node.rig, 2 * SECOND);
}

static void assert_complaint(const char *text)
{
    cr_assert(node.history.events.count == 1 &&
              node.history.events.items[0].kind == EVENT_BAD_REPLY);
    cr_assert(slice_is(node.history.events.items[0].text, text));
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
    cr_assert(node.history.operations.items[0].reply != NULL && node.history.events.count == 0);
}

Test(connection, an_attribute_is_passed_over)
{
    answer("PING", "|1\r\n+hits\r\n:1\r\n+PONG\r\n");
    cr_assert(slice_is(node.history.operations.items[0].reply->text, "pong"));
    cr_assert_eq(node.history.events.count, 0);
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
    cr_assert(node.history.disconnects.count == 1 && node.history.events.count == 0);
}

Test(connection, anything_may_follow_a_sync)
{
    answer("PSYNC", "+CONTINUE\r\n*1\r\n$4\r\nPING\r\n$2\r\nREDIS");
    cr_assert(node.history.operations.items[0].reply != NULL && node.history.events.count == 0);
}

Test(connection, one_that_times_out_was_open_until_then)
{
    answer("KEYS", "*2\r\n$1\r\nk\r\n");
    cr_assert(node.history.disconnects.count == 1 &&
              node.history.disconnects.items[0].start >= SECOND);
}
