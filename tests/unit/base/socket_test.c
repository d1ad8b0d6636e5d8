/* What base/socket.h promises, on both hosts and over TLS. */
#include <errno.h>

#include "tests/support/host_rig.h"

static void open_taps(struct host_rig *rig, struct speaker *caller, struct speaker *callee)
{
    host_rig_pair(rig, &caller->socket, &callee->socket);
    speaker_open(caller, caller->socket);
    speaker_open(callee, callee->socket);
    speaker_send(caller, SLICE("!"));
    while (callee->received.length == 0) {
        host_rig_turn(rig);
    }
    buffer_clear(&callee->received);
}

static void await_ending(struct host_rig *rig, const struct speaker *speaker)
{
    while (speaker->ending == IO_DONE) {
        host_rig_turn(rig);
    }
}

SOCKET_CONTRACT(bytes_arrive_whole_and_in_order_both_ways)
{
    struct speaker a, b;
    open_taps(rig, &a, &b);
    struct buffer bytes = patterned_bytes(2 * MIB);
    speaker_send(&a, buffer_slice(&bytes));
    speaker_send(&b, buffer_slice(&bytes));
    while (a.received.length < bytes.length || b.received.length < bytes.length) {
        host_rig_turn(rig);
    }
    cr_assert(slice_equal(buffer_slice(&a.received), buffer_slice(&bytes)));
    cr_assert(slice_equal(buffer_slice(&b.received), buffer_slice(&bytes)));
    buffer_free(&bytes);
    speaker_close(&a);
    speaker_close(&b);
}

SOCKET_CONTRACT(writes_wait_for_a_slow_reader_and_survive_a_close)
{
    struct speaker a, b;
    open_taps(rig, &a, &b);
    socket_watch(b.socket, 0);
    struct buffer bytes = patterned_bytes(100000);
    size_t written = 0;
    struct io_result result;
    while ((result = socket_write(a.socket, buffer_slice(&bytes), &rig->error)).count > 0) {
        written += result.count;
    }
    cr_assert_eq(result.status, IO_WAIT);
    speaker_close(&a);
    socket_watch(b.socket, SOCKET_READABLE);
    await_ending(rig, &b);
    cr_assert_eq(b.ending, IO_CLOSED);
    cr_assert_eq(b.received.length, written);
    buffer_free(&bytes);
    speaker_close(&b);
}

SOCKET_CONTRACT(a_last_reply_arrives_though_input_was_left_unread)
{
    struct speaker a, b;
    open_taps(rig, &a, &b);
    socket_watch(b.socket, 0);
    socket_write(a.socket, SLICE("never read"), &rig->error);
    host_rig_run_for(rig, 5 * MILLISECOND);
    socket_write(b.socket, SLICE("goodbye"), &rig->error);
    speaker_close(&b);
    await_ending(rig, &a);
    cr_assert_str_eq(buffer_text(&a.received), "goodbye");
    speaker_close(&a);
}

SOCKET_CONTRACT(a_reset_is_a_failure_at_the_other_end)
{
    struct speaker a, b;
    open_taps(rig, &a, &b);
    socket_reset(a.socket);
    a.socket = NULL;
    await_ending(rig, &b);
    cr_assert_eq(b.ending, IO_FAILED);
    cr_assert_eq(b.error.system_code, ECONNRESET);
    speaker_close(&a);
    speaker_close(&b);
}

SOCKET_CONTRACT(writing_to_a_closed_peer_fails_in_the_end)
{
    struct speaker a, b;
    open_taps(rig, &a, &b);
    speaker_close(&b);
    while (socket_write(a.socket, SLICE("anyone?"), &rig->error).status != IO_FAILED) {
        host_rig_run_for(rig, MILLISECOND);
    }
    cr_assert(rig->error.system_code == EPIPE || rig->error.system_code == ECONNRESET);
    speaker_close(&a);
}

static void count_call(void *calls, unsigned events)
{
    cr_assert_eq(events, SOCKET_READABLE);
    ++*(int *)calls;
}

static void expect_reminders(struct host_rig *rig, struct socket *socket)
{
    int calls = 0;
    socket->on_ready = count_call;
    socket->context = &calls;
    socket_watch(socket, SOCKET_READABLE);
    cr_assert_eq(calls, 0);
    while (calls < 3) {
        host_rig_turn(rig);
    }
    socket_watch(socket, 0);
    calls = 0;
    host_rig_run_for(rig, 2 * MILLISECOND);
    cr_assert_eq(calls, 0);
}

SOCKET_CONTRACT(readiness_lasts_while_bytes_are_unread)
{
    struct speaker a, b;
    open_taps(rig, &a, &b);
    socket_watch(b.socket, 0);
    socket_write(a.socket, SLICE("xy"), &rig->error);
    while (socket_receive(b.socket, &b.received, 1, &rig->error) == IO_WAIT) {
        host_rig_run_for(rig, MILLISECOND);
    }
    expect_reminders(rig, b.socket);
    speaker_close(&a);
    speaker_close(&b);
}

SOCKET_CONTRACT(a_refused_connection_fails_later_and_stays_ready)
{
    struct acceptor acceptor;
    acceptor_open(&acceptor, rig->host, 0, false);
    uint16_t port = acceptor.listener->port;
    listener_close(acceptor.listener);
    struct speaker speaker;
    speaker_open(&speaker, host_rig_connect(rig, "127.0.0.1", port));
    await_ending(rig, &speaker);
    cr_assert_eq(speaker.error.system_code, ECONNREFUSED);
    cr_assert_not_null(strstr(speaker.error.message, "cannot connect to 127.0.0.1:"));
    cr_assert_eq(socket_write(speaker.socket, SLICE("x"), &rig->error).status, IO_FAILED);
    expect_reminders(rig, speaker.socket);
    speaker_close(&speaker);
}

SOCKET_CONTRACT(names_resolve_and_both_ends_agree_on_addresses)
{
    struct acceptor acceptor;
    acceptor_open(&acceptor, rig->host, 0, rig->kind == HOST_RIG_TLS);
    struct speaker a, b;
    speaker_open(&a, host_rig_connect(rig, "localhost", acceptor.listener->port));
    cr_assert_eq(socket_write(a.socket, SLICE("early"), &rig->error).status, IO_WAIT);
    speaker_send(&a, SLICE("!"));
    while (acceptor.accepted == NULL) {
        host_rig_turn(rig);
    }
    speaker_open(&b, acceptor.accepted);
    while (b.received.length == 0) {
        host_rig_turn(rig);
    }
    struct address near = socket_local(a.socket);
    struct address far = socket_peer(b.socket);
    cr_assert(address_equal(&near, &far));
    cr_assert_str_eq(far.host, "127.0.0.1");
    cr_assert_eq(socket_peer(a.socket).port, acceptor.listener->port);
    listener_close(acceptor.listener);
    speaker_close(&a);
    speaker_close(&b);
}

static void close_everything(void *context, struct socket *socket, const struct error *error)
{
    struct listener **listener = context;
    cr_assert_null(error);
    socket_close(socket);
    listener_close(*listener);
    *listener = NULL;
}

HOST_CONTRACT(a_listener_may_close_itself_with_callers_waiting)
{
    struct listener *listener;
    struct listen_request request = {{"127.0.0.1", 0}, false, close_everything, &listener};
    listener = host_listen(rig->host, &request, &rig->error);
    struct speaker taps[3];
    for (size_t i = 0; i < COUNT_OF(taps); i++) {
        speaker_open(&taps[i], host_rig_connect(rig, "127.0.0.1", listener->port));
    }
    socket_close(host_rig_connect(rig, "localhost", listener->port));
    for (size_t i = 0; i < COUNT_OF(taps); i++) {
        await_ending(rig, &taps[i]);
        speaker_close(&taps[i]);
    }
    cr_assert_null(listener);
}

HOST_CONTRACT(a_port_in_use_and_tls_without_settings_are_refused)
{
    struct acceptor acceptor;
    acceptor_open(&acceptor, rig->host, 0, false);
    struct listen_request request = {.address = {"127.0.0.1", acceptor.listener->port}};
    cr_assert_null(host_listen(rig->host, &request, &rig->error));
    cr_assert_eq(rig->error.system_code, EADDRINUSE);
    cr_assert_null(host_connect(rig->host, &request.address, true, &rig->error));
    cr_assert_not_null(strstr(rig->error.message, "TLS"));
    request = (struct listen_request){.address = {"127.0.0.1", 0}, .tls = true};
    cr_assert_null(host_listen(rig->host, &request, &rig->error));
    cr_assert_not_null(strstr(rig->error.message, "TLS"));
    listener_close(acceptor.listener);
}
