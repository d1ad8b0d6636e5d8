/* A guest's TCP: bytes move between the simulated network and the queues in shared memory. */
#include <errno.h>

#include "harness/cluster/lockstep/guest.h"

static struct shared_handle *handle_of(const struct backing *backing)
{
    return &backing->guest->shared->handles[backing->index];
}

static void send_output(struct backing *backing)
{
    struct shared *shared = backing->guest->shared;
    struct shared_handle *handle = handle_of(backing);
    struct slice bytes = {shared->bytes[backing->index].output + handle->output.start,
                          queue_length(&handle->output)};
    bool was_full = queue_room(&handle->output) == 0;
    struct error error;
    struct io_result result = socket_write(backing->socket, bytes, &error);
    queue_consume(&handle->output, result.count);
    if (result.status == IO_FAILED) {
        handle->failure = error.system_code;
    }
    if (was_full || handle->failure != 0) {
        shared_wake(shared, AWAIT_EVENT);
    }
}

static void receive_input(struct backing *backing)
{
    struct shared_handle *handle = handle_of(backing);
    char *room = backing->guest->shared->bytes[backing->index].input + handle->input.end;
    struct error error;
    struct io_result result =
        backing->socket->ops->read(backing->socket, room, queue_room(&handle->input), &error);
    handle->input.end += (uint32_t)result.count;
    handle->is_finished = result.status == IO_CLOSED;
    if (result.status == IO_FAILED) {
        handle->failure = error.system_code;
    }
}

bool connection_settle(struct backing *backing)
{
    struct shared_handle *handle = handle_of(backing);
    if (queue_length(&handle->output) > 0 && handle->failure == 0) {
        send_output(backing);
    }
    bool is_sending = queue_length(&handle->output) > 0 && handle->failure == 0;
    if (!is_sending && (handle->holders == 0 || handle->is_shut)) {
        socket_close(backing->socket);
        backing->socket = NULL;
        return handle->holders != 0;
    }
    bool may_receive = !handle->is_finished && queue_room(&handle->input) > 0;
    unsigned events = (may_receive ? SOCKET_READABLE : 0) |
                      (is_sending || !handle->is_connected ? SOCKET_WRITABLE : 0);
    socket_watch(backing->socket, handle->failure != 0 ? 0 : events);
    return true;
}

static void on_ready(void *context, unsigned events)
{
    struct backing *backing = context;
    struct guest *guest = backing->guest;
    struct shared_handle *handle = handle_of(backing);
    if ((events & SOCKET_READABLE) != 0) {
        receive_input(backing);
    }
    handle->is_connected = handle->is_connected || handle->failure == 0;
    shared_wake(guest->shared, AWAIT_EVENT);
    shared_note_change(guest->shared, backing->index);
    handles_settle(guest);
}

/* NULL, with the socket closed, if there are too many. */
static struct backing *add_connection(struct guest *guest, struct socket *socket)
{
    struct backing *backing = backing_new(guest);
    if (backing == NULL) {
        socket_close(socket);
        return NULL;
    }
    backing->socket = socket;
    socket->on_ready = on_ready;
    socket->context = backing;
    handle_of(backing)->local_port = socket_local(socket).port;
    handle_of(backing)->peer_port = socket_peer(socket).port;
    shared_note_change(guest->shared, backing->index);
    return backing;
}

static void on_accept(void *context, struct socket *socket, const struct error *error)
{
    (void)error; /* The simulator never fails to accept. */
    struct backing *listener = context;
    struct guest *guest = listener->guest;
    struct backing *caller = add_connection(guest, socket);
    if (caller == NULL) {
        return;
    }
    struct shared_handle *last = handle_of(listener);
    while (last->next_caller != 0) {
        last = &guest->shared->handles[last->next_caller];
    }
    last->next_caller = caller->index;
    handle_of(caller)->holders = 1; /* the server's, until a process accepts it */
    handle_of(caller)->is_connected = true;
    shared_wake(guest->shared, AWAIT_EVENT);
    handles_settle(guest);
}

static struct address address_in(const struct shared_request *request)
{
    struct address address = {0};
    address_set(&address, slice_of(request->text), (uint16_t)request->number);
    return address;
}

int64_t serve_listen(struct guest *guest, const struct shared_request *request)
{
    struct backing *backing = backing_new(guest);
    if (backing == NULL) {
        return -EMFILE;
    }
    struct listen_request wish = {
        .address = address_in(request), .on_accept = on_accept, .context = backing};
    struct error error;
    backing->listener = host_listen(guest->host, &wish, &error);
    if (backing->listener == NULL) {
        shared_note_change(guest->shared, backing->index);
        return -error.system_code;
    }
    handle_of(backing)->local_port = backing->listener->port;
    return backing->index;
}

int64_t serve_connect(struct guest *guest, const struct shared_request *request)
{
    struct address address = address_in(request);
    struct error error;
    struct backing *backing =
        add_connection(guest, host_connect(guest->host, &address, false, &error));
    return backing != NULL ? backing->index : -EMFILE;
}
