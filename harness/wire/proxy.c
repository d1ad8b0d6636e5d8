#include "harness/wire/proxy.h"

#include "harness/wire/election.h"
#include "harness/wire/migration.h"
#include "harness/wire/relay.h"
#include "harness/wire/tap.h"

struct route {
    struct proxy *proxy;
    size_t from; /* NODE_NONE if anyone may come this way */
    size_t to;
    bool is_bus;
    struct listener *listener;
};

struct proxy {
    struct stage *stage;
    struct links *links;
    bool records;
    ARRAY(struct route *) routes;
    struct list calls;
    struct elections elections;
};

/* One connection to a port of the proxy. */
struct call {
    struct list_link link;
    struct proxy *proxy;
    struct relay *relay;
    struct tap tap;
    struct migration migration;
};

struct proxy *proxy_new(struct stage *stage, struct links *links, bool records)
{
    struct proxy *proxy = NEW(struct proxy);
    *proxy = (struct proxy){.stage = stage, .links = links, .records = records};
    return proxy;
}

void proxy_free(struct proxy *proxy)
{
    if (proxy == NULL) {
        return;
    }
    ARRAY_EACH(route, &proxy->routes) {
        listener_close((*route)->listener);
        free(*route);
    }
    ARRAY_FREE(&proxy->routes);
    free(proxy);
}

/* The snapshot is for the replica's latest attempt: it has given up any earlier one. */
static void pass_position(struct call *snapshot)
{
    struct call *latest = NULL;
    LIST_EACH(call, &snapshot->proxy->calls, struct call, link) {
        if (call->tap.state == TAP_AWAITING_POSITION &&
            call->tap.primary == snapshot->tap.primary &&
            call->tap.replica == snapshot->tap.replica) {
            latest = call;
        }
        if (call == snapshot) {
            break;
        }
    }
    if (latest != NULL) {
        tap_take_position(&latest->tap, &snapshot->tap);
        relay_wake(latest->relay);
    }
}

static void on_read(void *context, enum relay_side from, struct slice bytes)
{
    struct call *call = context;
    struct tap *tap = &call->tap;
    (from == RELAY_CALLER ? tap_from_replica : tap_from_primary)(tap, bytes);
    (from == RELAY_CALLER ? migration_from_sender : migration_from_recipient)(&call->migration,
                                                                              bytes);
    if (tap->replica == NODE_NONE && tap->announced_port != 0) {
        struct address announced = {PROXY_HOST, tap->announced_port};
        tap->replica = proxy_destination(call->proxy, &announced);
        call->relay->ends[RELAY_CALLER].party = tap->replica;
    }
    if (tap->state == TAP_HAS_POSITION) {
        pass_position(call);
    }
}

static int64_t before_write(void *context, enum relay_side from, int64_t total)
{
    struct call *call = context;
    return from == RELAY_CALLEE ? tap_deliver(&call->tap, total) : total;
}

static void on_close(void *context)
{
    struct call *call = context;
    list_remove(&call->proxy->calls, &call->link);
    tap_close(&call->tap);
    migration_close(&call->migration);
    free(call);
}

/* Adds what the stage knows to a request that has its socket and its parties. */
static struct relay *open_relay(const struct proxy *proxy, bool is_bus,
                                struct relay_request request)
{
    struct cluster *cluster = proxy->stage->cluster;
    request.address =
        (is_bus ? cluster->ops->bus_address : cluster->ops->address)(cluster, request.callee);
    request.tls = cluster->uses_tls;
    request.needs_sound_link = scenario_has_elections(proxy->stage->scenario);
    return relay_open(proxy->links, &request);
}

static void take_node_call(struct proxy *proxy, struct socket *socket, size_t from, size_t to)
{
    static const struct relay_observer observer = {on_read, before_write, on_close};
    struct call *call = NEW(struct call);
    call->proxy = proxy;
    call->tap =
        tap_make(proxy->stage, to, from,
                 proxy->records && !stage_server(proxy->stage, to)->driver->has_own_replication);
    call->migration = (struct migration){proxy->stage, from, to,
                                         .is_other = !scenario_is_cluster(proxy->stage->scenario)};
    list_append(&proxy->calls, &call->link);
    call->relay = open_relay(
        proxy, false,
        (struct relay_request){socket, from, to, .observer = &observer, .context = call});
}

static void on_order(void *context, enum relay_side from, struct slice bytes)
{
    if (from == RELAY_CALLER) {
        election_read_orders(context, bytes);
    }
}

static void on_vote(void *context, enum relay_side from, struct slice bytes)
{
    if (from == RELAY_CALLEE) {
        election_read_votes(context, bytes);
    }
}

static void end_watch(void *context)
{
    struct election_watch *watch = context;
    frames_free(&watch->frames);
    free(watch);
}

static void take_sentinel_call(struct proxy *proxy, struct socket *socket, size_t from, size_t to)
{
    static const struct relay_observer of_orders = {.on_read = on_order, .on_close = end_watch};
    static const struct relay_observer of_votes = {.on_read = on_vote, .on_close = end_watch};
    struct election_watch *watch = NEW(struct election_watch);
    *watch =
        (struct election_watch){.elections = &proxy->elections, .sentinel = from, .callee = to};
    bool is_to_sentinel = scenario_is_sentinel(proxy->stage->scenario, to);
    open_relay(proxy, false,
               (struct relay_request){socket, from, to,
                                      .observer = is_to_sentinel ? &of_votes : &of_orders,
                                      .context = watch});
}

static bool take_bus_call(const struct proxy *proxy, struct socket *socket, size_t to)
{
    struct cluster *cluster = proxy->stage->cluster;
    size_t from = cluster->ops->caller_of(cluster, socket);
    return from != NODE_NONE &&
           open_relay(proxy, true, (struct relay_request){socket, from, .callee = to}) != NULL;
}

bool proxy_adopt(struct proxy *proxy, struct socket *socket, size_t to)
{
    const struct stage *stage = proxy->stage;
    size_t from = stage->cluster->ops->caller_of(stage->cluster, socket);
    if (scenario_is_sentinel(stage->scenario, from)) {
        take_sentinel_call(proxy, socket, from, to);
    } else if (from != NODE_NONE) {
        take_node_call(proxy, socket, from, to);
    }
    return from != NODE_NONE;
}

uint32_t proxy_take_promoters(struct proxy *proxy, size_t node)
{
    return election_take_promoters(&proxy->elections, node);
}

static void on_accept(void *context, struct socket *socket, const struct error *error)
{
    (void)error;
    const struct route *route = context;
    if (socket == NULL) {
        return;
    }
    if (!scenario_has_elections(route->proxy->stage->scenario)) {
        take_node_call(route->proxy, socket, route->from, route->to);
    } else if (route->is_bus ? !take_bus_call(route->proxy, socket, route->to)
                             : !proxy_adopt(route->proxy, socket, route->to)) {
        /* Its maker has closed it already, or died. To pass it on might cross a partition. */
        socket_reset(socket);
    }
}

static struct route *find_route(struct proxy *proxy, size_t from, size_t to, bool is_bus,
                                struct error *error)
{
    ARRAY_EACH(each, &proxy->routes) {
        if ((*each)->from == from && (*each)->to == to && (*each)->is_bus == is_bus) {
            return *each;
        }
    }
    struct route *route = NEW(struct route);
    struct listen_request request = {
        {PROXY_HOST, 0}, proxy->stage->cluster->uses_tls, on_accept, route};
    *route =
        (struct route){proxy, from, to, is_bus, host_listen(proxy->stage->host, &request, error)};
    if (route->listener == NULL) {
        free(route);
        return NULL;
    }
    ARRAY_PUSH(&proxy->routes, route);
    return route;
}

bool proxy_address(struct proxy *proxy, size_t from, size_t to, struct address *address,
                   struct error *error)
{
    bool is_shared = scenario_has_elections(proxy->stage->scenario);
    if (is_shared && proxy->stage->nodes[to].client_port != 0) {
        *address = stage_client_address(proxy->stage, to);
        return true;
    }
    const struct route *route = find_route(proxy, is_shared ? NODE_NONE : from, to, false, error);
    if (route == NULL) {
        return false;
    }
    *address = (struct address){PROXY_HOST, route->listener->port};
    return true;
}

bool proxy_bus_port(struct proxy *proxy, size_t node, uint16_t *port, struct error *error)
{
    const struct route *route = find_route(proxy, NODE_NONE, node, true, error);
    *port = route != NULL ? route->listener->port : 0;
    return route != NULL;
}

size_t proxy_destination(const struct proxy *proxy, const struct address *address)
{
    struct cluster *cluster = proxy->stage->cluster;
    for (size_t node = 0; node < proxy->stage->scenario->nodes.count; node++) {
        struct address direct = cluster->ops->address(cluster, node);
        struct address for_programs = stage_client_address(proxy->stage, node);
        if (address_equal(address, &direct) || address_equal(address, &for_programs)) {
            return node;
        }
    }
    ARRAY_EACH(route, &proxy->routes) {
        if (address_equal(address, &(struct address){PROXY_HOST, (*route)->listener->port})) {
            return (*route)->to;
        }
    }
    return NODE_NONE;
}
