/* Connections: segments that travel in order, and what each does when it arrives. */
#include <errno.h>

#include "harness/cluster/sim/network.h"

static struct agenda *agenda_of(const struct sim_endpoint *end)
{
    return &end->connection->sim->agenda;
}

static struct segment first_segment(const struct sim_endpoint *end)
{
    struct segment segment;
    memcpy(&segment, end->in_flight.data, sizeof segment);
    return segment;
}

static bool is_held_up(const struct sim_endpoint *end)
{
    return end->route->link.stalled || end->route->to->unpowered;
}

void endpoint_await_arrival(struct sim_endpoint *end)
{
    if (end->in_flight.length > 0 && !occurrence_is_scheduled(&end->arrival) && !is_held_up(end)) {
        agenda_schedule(agenda_of(end), &end->arrival, first_segment(end).arrives_ns);
    }
}

void endpoint_send(struct sim_endpoint *to, enum segment_kind kind, size_t length, int64_t sent_ns)
{
    const struct sim_link *link = &to->route->link;
    int64_t delay_ns = nanoseconds_of(link->delay_us) +
                       random_between(&to->random, 0, nanoseconds_of(link->jitter_us));
    to->last_arrival_ns = MAX(to->last_arrival_ns, sent_ns + delay_ns);
    struct segment segment = {kind, length, to->last_arrival_ns};
    buffer_append(&to->in_flight, (struct slice){(const char *)&segment, sizeof segment});
    endpoint_await_arrival(to);
}

static void reply(struct sim_endpoint *end, enum segment_kind kind)
{
    endpoint_send(end->peer, kind, 0, agenda_of(end)->now_ns);
}

/* A call that is still on its way stays, because only its arrival can release the callee. */
static void lose_in_flight(struct sim_endpoint *end)
{
    bool calling = end->in_flight.length > 0 && first_segment(end).kind == SEGMENT_CALL;
    buffer_truncate(&end->in_flight, calling ? sizeof(struct segment) : 0);
    buffer_truncate(&end->inbox, end->arrived);
    agenda_cancel(agenda_of(end), &end->arrival);
    endpoint_await_arrival(end);
}

static void endpoint_fail(struct sim_endpoint *end, int code)
{
    if (end->failure == 0) {
        end->failure = code;
    }
    lose_in_flight(end);
    endpoint_update(end);
}

static void discard_arrived(struct sim_endpoint *end)
{
    buffer_consume(&end->inbox, end->arrived);
    end->arrived = 0;
    endpoint_update(end->peer);
}

void endpoint_shut(struct sim_endpoint *end, bool reset)
{
    if (end->shut) {
        return;
    }
    end->shut = true;
    discard_arrived(end);
    bool vanished = end->route->to->unpowered;
    if (reset || vanished) {
        lose_in_flight(end->peer);
    }
    if (!vanished && end->failure == 0) {
        endpoint_send(end->peer, reset ? SEGMENT_RESET : SEGMENT_FINISH, 0,
                      process_now_ns(end->task.process));
    }
}

static void free_endpoint(struct sim_endpoint *end)
{
    agenda_cancel(agenda_of(end), &end->arrival);
    buffer_free(&end->inbox);
    buffer_free(&end->in_flight);
}

void endpoint_release(struct sim_endpoint *end)
{
    end->released = true;
    if (end->peer->released) {
        struct connection *connection = end->connection;
        free_endpoint(&connection->caller);
        free_endpoint(&connection->callee);
        list_remove(&connection->sim->connections, &connection->link);
        free(connection);
    }
}

static void receive_call(struct sim_endpoint *end)
{
    if (network_answer(end->connection)) {
        end->established = true;
        reply(end, SEGMENT_ANSWER);
    } else {
        end->shut = true;
        reply(end, SEGMENT_RESET);
        endpoint_release(end);
    }
}

static void receive_bytes(struct sim_endpoint *end, size_t length)
{
    end->arrived += length;
    if (end->shut) {
        discard_arrived(end);
        reply(end, SEGMENT_RESET);
    }
}

static void arrive(struct occurrence *arrival)
{
    struct sim_endpoint *end = CONTAINER_OF(arrival, struct sim_endpoint, arrival);
    if (is_held_up(end)) {
        return;
    }
    struct segment segment = first_segment(end);
    buffer_consume(&end->in_flight, sizeof segment);
    endpoint_await_arrival(end);
    switch (segment.kind) {
    case SEGMENT_CALL:
        receive_call(end); /* which may free the connection */
        return;
    case SEGMENT_ANSWER:
        end->established = true;
        break;
    case SEGMENT_BYTES:
        receive_bytes(end, segment.length);
        break;
    case SEGMENT_FINISH:
        end->finished = true;
        break;
    case SEGMENT_RESET:
        endpoint_fail(end, end->established ? ECONNRESET : ECONNREFUSED);
        break;
    }
    endpoint_update(end);
}

static void init_endpoint(struct sim_endpoint *end, struct connection *connection,
                          struct sim_endpoint *peer, struct route *route)
{
    end->connection = connection;
    end->peer = peer;
    end->route = route;
    end->random.state = random_next(&route->random);
    end->arrival.happen = arrive;
}

struct connection *sim_connection_new(struct sim_process *caller, struct sim_machine *callee)
{
    struct connection *self = NEW(struct connection);
    self->sim = caller->sim;
    init_endpoint(&self->caller, self, &self->callee, route_between(callee, caller->machine));
    init_endpoint(&self->callee, self, &self->caller, route_between(caller->machine, callee));
    endpoint_attach(&self->caller, caller);
    list_append(&self->sim->connections, &self->link);
    return self;
}
