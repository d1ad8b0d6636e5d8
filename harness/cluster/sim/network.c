/* The one loopback network that all machines share: ports, listening and calling. */
#include "harness/cluster/sim/network.h"

#include <errno.h>

enum {
    FIRST_FREE_PORT = 32768
};

enum family {
    FAMILY_NONE,
    FAMILY_IPV4,
    FAMILY_IPV6,
};

struct sim_listener {
    struct listener listener;
    struct listen_request request;
    struct list_link link;
    struct sim_task task;
    struct list backlog;
};

static enum family family_of(const struct address *address)
{
    struct slice host = slice_of(address->host);
    if (slice_starts_with(host, "127.") || slice_is(host, "0.0.0.0") ||
        slice_is(host, "localhost")) {
        return FAMILY_IPV4;
    }
    return slice_is(host, "::1") || slice_is(host, "::") ? FAMILY_IPV6 : FAMILY_NONE;
}

static struct sim_listener *find_listener(struct sim *sim, const struct address *address)
{
    LIST_EACH(each, &sim->listeners, struct sim_listener, link) {
        if (each->listener.port == address->port &&
            family_of(&each->request.address) == family_of(address)) {
            return each;
        }
    }
    return NULL;
}

static uint16_t take_free_port(struct sim *sim, struct address address)
{
    do {
        address.port = (uint16_t)(FIRST_FREE_PORT | ++sim->last_free_port);
    } while (find_listener(sim, &address) != NULL);
    return address.port;
}

static bool refuse_tls(struct error *error)
{
    return error_set(error, "the simulator has no TLS; run this on real processes");
}

static bool configure_tls(struct host *host, const struct tls_settings *settings,
                          struct error *error)
{
    (void)host;
    (void)settings;
    return refuse_tls(error);
}

static struct sim_endpoint *take_from_backlog(struct sim_listener *self)
{
    struct sim_endpoint *end = LIST_ITEM(self->backlog.first, struct sim_endpoint, backlog);
    if (end != NULL) {
        list_remove(&self->backlog, &end->backlog);
    }
    return end;
}

static void accept_one(struct sim_task *task)
{
    struct sim_listener *self = CONTAINER_OF(task, struct sim_listener, task);
    struct sim_endpoint *end = take_from_backlog(self);
    if (self->backlog.count > 0) {
        task_ready(task);
    }
    self->request.on_accept(self->request.context, &end->socket, NULL);
}

bool network_answer(struct connection *connection)
{
    struct sim_listener *listener = find_listener(connection->sim, &connection->called);
    if (listener == NULL || listener->task.process->machine != connection->callee.route->to) {
        return false;
    }
    endpoint_attach(&connection->callee, listener->task.process);
    list_append(&listener->backlog, &connection->callee.backlog);
    task_ready(&listener->task);
    return true;
}

static int obstacle_to_listening(struct sim_process *process, const struct address *address)
{
    if (process_has_ended(process)) {
        return EBADF;
    }
    if (family_of(address) == FAMILY_NONE) {
        return EADDRNOTAVAIL;
    }
    return find_listener(process->sim, address) != NULL ? EADDRINUSE : 0;
}

static struct listener *listen_at(struct host *host, const struct listen_request *request,
                                  struct error *error)
{
    struct sim_process *process = process_of(host);
    const struct address *address = &request->address;
    if (request->tls) {
        refuse_tls(error);
        return NULL;
    }
    int obstacle = obstacle_to_listening(process, address);
    if (obstacle != 0) {
        error_format(error, obstacle, "cannot listen on %s:%u", address->host, address->port);
        return NULL;
    }
    struct sim_listener *self = NEW(struct sim_listener);
    uint16_t port = address->port != 0 ? address->port : take_free_port(process->sim, *address);
    self->listener = (struct listener){host, port};
    self->request = *request;
    self->task = (struct sim_task){.process = process, .run = accept_one};
    list_append(&process->sim->listeners, &self->link);
    return &self->listener;
}

static void stop_listening(struct sim_listener *self)
{
    list_remove(&self->task.process->sim->listeners, &self->link);
    task_cancel(&self->task);
    for (struct sim_endpoint *end; (end = take_from_backlog(self)) != NULL;) {
        socket_reset(&end->socket);
    }
}

static void close_listener(struct listener *listener)
{
    struct sim_listener *self = CONTAINER_OF(listener, struct sim_listener, listener);
    stop_listening(self);
    free(self);
}

static struct socket *connect_to(struct host *host, const struct address *address, bool tls,
                                 struct error *error)
{
    if (tls) {
        refuse_tls(error);
        return NULL;
    }
    struct sim_process *process = process_of(host);
    struct sim_listener *listener = find_listener(process->sim, address);
    struct connection *connection = sim_connection_new(
        process, listener != NULL ? listener->task.process->machine : process->machine);
    connection->called = *address;
    connection->callee.port = address->port;
    connection->caller.port = take_free_port(process->sim, *address);
    if (process_has_ended(process) || family_of(address) == FAMILY_NONE) {
        connection->caller.failure = ENETUNREACH;
        connection->callee.released = true;
    } else {
        endpoint_send(&connection->callee, SEGMENT_CALL, 0, process_now_ns(process));
    }
    return &connection->caller.socket;
}

const struct network_ops sim_network_ops = {
    .listen = listen_at,
    .close_listener = close_listener,
    .connect = connect_to,
    .configure_tls = configure_tls,
};

void network_socket_pair(struct sim_process *process, struct socket *ends[2])
{
    struct connection *connection = sim_connection_new(process, process->machine);
    endpoint_attach(&connection->callee, process);
    connection->caller.established = true;
    connection->callee.established = true;
    ends[0] = &connection->caller.socket;
    ends[1] = &connection->callee.socket;
}

void network_drop_process(struct sim_process *process)
{
    LIST_EACH(listener, &process->sim->listeners, struct sim_listener, link) {
        if (listener->task.process == process) {
            stop_listening(listener);
        }
    }
    LIST_EACH(connection, &process->sim->connections, struct connection, link) {
        if (connection->caller.task.process == process) {
            endpoint_shut(&connection->caller, false);
        }
        if (connection->callee.task.process == process) {
            endpoint_shut(&connection->callee, false);
        }
    }
}

/* A socket that a program did not close is left for the leak checker to find. */
void network_free(struct sim *sim)
{
    LIST_EACH(connection, &sim->connections, struct connection, link) {
        if (connection->callee.task.process == NULL) {
            endpoint_release(&connection->callee);
        }
    }
    ARRAY_EACH(route, &sim->routes) {
        free(*route);
    }
    ARRAY_FREE(&sim->routes);
}
