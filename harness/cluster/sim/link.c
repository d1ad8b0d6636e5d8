/* The links between machines. A run's link faults are the relay's, as on real processes. */
#include "harness/cluster/sim/network.h"

static const struct sim_link healthy_link = {
    .delay_us = 30,
    .jitter_us = 40,
    .split_chance = 0.05,
    .window = 256 * KIB,
};

struct route *route_between(struct sim_machine *from, struct sim_machine *to)
{
    ARRAY_EACH(known, &from->sim->routes) {
        if ((*known)->from == from && (*known)->to == to) {
            return *known;
        }
    }
    struct route *route = NEW(struct route);
    *route = (struct route){
        .from = from,
        .to = to,
        .link = healthy_link,
        .random = random_stream(machine_random(from, "link").state, to->name),
    };
    ARRAY_PUSH(&from->sim->routes, route);
    return route;
}

void network_resume(struct sim *sim)
{
    LIST_EACH(connection, &sim->connections, struct connection, link) {
        endpoint_await_arrival(&connection->caller);
        endpoint_await_arrival(&connection->callee);
        endpoint_update(&connection->caller);
        endpoint_update(&connection->callee);
    }
}

void sim_set_link(struct sim_machine *from, struct sim_machine *to, struct sim_link link)
{
    route_between(from, to)->link = link;
    network_resume(from->sim);
}

void sim_partition(struct sim_machine *a, struct sim_machine *b)
{
    route_between(a, b)->link.stalled = true;
    route_between(b, a)->link.stalled = true;
}

void sim_heal(struct sim_machine *a, struct sim_machine *b)
{
    route_between(a, b)->link.stalled = false;
    route_between(b, a)->link.stalled = false;
    network_resume(a->sim);
}
