#include "harness/wire/caller.h"
#include "tests/support/host_rig.h"

static struct host_rig *rig;
static struct acceptor server;
static struct speaker client;
static struct speaker node;
static struct history history;
static struct stage stage;
static struct callers callers;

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
    struct socket *near;
    struct socket *far;
    rig = host_rig_new(HOST_RIG_SYSTEM); /* The simulator cannot half-close a socket. */
    acceptor_open(&server, rig->host, 0, false);
    history_add_node(&history, SLICE("a"), NULL);
    stage = (struct stage){.host = rig->host,
                           .cluster = &cluster,
                           .history = &history,
                           .started = host_now(rig->host)};
    callers = (struct callers){.stage = &stage, .links = links_new(rig->host, 1)};
    host_rig_pair(rig, &near, &far);
    speaker_open(&client, near);
    caller_open(&callers, far, 0, SLICE("app"));
    while (server.accepted == NULL) {
        host_rig_turn(rig);
    }
    speaker_open(&node, server.accepted);
}

static void end(void)
{
    struct links *links = callers.links;
    callers_close(&callers);
    links_free(links);
    speaker_close(&client);
    speaker_close(&node);
    listener_close(server.listener);
    history_free(&history);
    host_rig_free(rig);
}

TestSuite(caller, .init = begin, .fini = end);

static struct speaker *peer_of(const struct speaker *speaker)
{
    return speaker == &client ? &node : &client;
}

static void say(struct speaker *speaker, const char *bytes)
{
    speaker_send(speaker, slice_of(bytes));
    while (peer_of(speaker)->received.length < strlen(bytes)) {
        host_rig_turn(rig);
    }
}

static void stop_sending(struct speaker *speaker)
{
    socket_finish(speaker->socket);
    while (peer_of(speaker)->ending == IO_DONE) {
        host_rig_turn(rig);
    }
}

static const char *complaint(void)
{
    ARRAY_EACH(event, &history.events) {
        if (event->kind == EVENT_BAD_REPLY) {
            return event->text.data;
        }
    }
    return "";
}

Test(caller, a_second_reply_to_one_command_is_recorded)
{
    say(&client, "PING\r\n");
    say(&node, "+PONG\r\n+PONG\r\n");
    cr_assert_str_eq(complaint(), "a reply to no command");
}

Test(caller, bytes_that_are_not_resp_are_recorded_and_still_pass)
{
    say(&client, "PING\r\n");
    say(&node, "$2\r\nPONG\r\n");
    cr_assert_str_eq(complaint(), "malformed reply: a string is longer than announced");
    cr_assert_str_eq(buffer_text(&client.received), "$2\r\nPONG\r\n");
}

Test(caller, a_node_may_answer_what_the_client_tried_to_mute)
{
    say(&client, "MULTI\r\nCLIENT REPLY OFF\r\n");
    say(&node, "+OK\r\n+QUEUED\r\n");
    cr_assert_str_eq(complaint(), "");
}

Test(caller, a_node_may_answer_a_command_that_is_not_resp)
{
    say(&client, "*1\r\n$x\r\n");
    say(&node, "+OK\r\n");
    cr_assert_str_eq(complaint(), "");
}

Test(caller, what_is_said_to_the_script_debugger_is_a_gap_in_the_history)
{
    say(&client, "SCRIPT DEBUG YES\r\nEVAL x 0\r\n");
    say(&node, "+OK\r\n*1\r\n+* Stopped at 1\r\n");
    cr_assert_eq(history.operations.count, 0);
    cr_assert(history.events.count == 1 && history.events.items[0].kind == EVENT_UNRECORDED);
}

static bool is_known_to_have_waited(void)
{
    while (history.disconnects.count == 0) {
        host_rig_turn(rig);
    }
    return history.disconnects.items[0].start > history.operations.items[0].start;
}

Test(caller, a_client_that_gives_up_waited_until_then)
{
    say(&client, "GET k\r\n");
    stop_sending(&client);
    socket_finish(node.socket);
    cr_assert(is_known_to_have_waited());
}

Test(caller, a_node_that_hangs_up_may_have_done_so_at_once)
{
    say(&client, "GET k\r\n");
    stop_sending(&node);
    cr_assert_not(is_known_to_have_waited());
}

Test(caller, a_client_that_left_before_some_bytes_came_may_have_been_behind)
{
    say(&client, "GET k\r\n");
    stop_sending(&client);
    socket_write(node.socket, SLICE("$1\r\n"), &node.error);
    socket_finish(node.socket);
    cr_assert_not(is_known_to_have_waited());
}
