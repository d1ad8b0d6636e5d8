#include "harness/wire/proxy.h"

#include "harness/wire/relay.h"
#include "harness/wire/tap.h"

struct route {
    struct proxy *proxy;
    size_t from; /* NODE_NONE if anyone may come this way */
    size_t to;
    struct listener *listener;
};

struct proxy {
    struct stage *stage;
    struct links *links;
    bool records;
    ARRAY(struct route *) routes;
    struct list calls;
};

/* One connection to a port of the proxy. */
struct call {
    struct list_link link;
    struct proxy *proxy;
    struct relay *relay;
    struct tap tap;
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
    free(call);
}

static void on_accept(void *context, struct socket *socket, const struct error *error)
{
    (void)error;
    static const struct relay_observer observer = {on_read, before_write, on_close};
    const struct route *route = context;
    struct proxy *proxy = route->proxy;
    struct cluster *cluster = proxy->stage->cluster;
    if (socket == NULL) {
        return;
    }
    struct call *call = NEW(struct call);
    call->proxy = proxy;
    call->tap = tap_make(proxy->stage, route->to, route->from,
                         proxy->records &&
                             !stage_server(proxy->stage, route->to)->driver->has_own_replication);
    list_append(&proxy->calls, &call->link);
    call->relay = relay_open(proxy->links, &(struct relay_request){
                                               .socket = socket,
                                               .caller = route->from,
                                               .callee = route->to,
                                               .address = cluster->ops->address(cluster, route->to),
                                               .tls = cluster->uses_tls,
                                               .observer = &observer,
                                               .context = call,
                                           });
}

static struct route *find_route(struct proxy *proxy, size_t from, size_t to, struct error *error)
{
    ARRAY_EACH(each, &proxy->routes) {
        if ((*each)->from == from && (*each)->to == to) {
            return *each;
        }
    }
    struct route *route = NEW(struct route);
    struct listen_request request = {
        {PROXY_HOST, 0}, proxy->stage->cluster->uses_tls, on_accept, route};
    *route = (struct route){proxy, from, to, host_listen(proxy->stage->host, &request, error)};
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
    bool is_shared = proxy->stage->scenario->sentinels > 0;
    const struct route *route = find_route(proxy, is_shared ? NODE_NONE : from, to, error);
    if (route == NULL) {
        return false;
    }
    *address = (struct address){PROXY_HOST, route->listener->port};
    return true;
}

size_t proxy_destination(const struct proxy *proxy, const struct address *address)
{
    struct cluster *cluster = proxy->stage->cluster;
    for (size_t node = 0; node < proxy->stage->scenario->nodes.count; node++) {
        struct address direct = cluster->ops->address(cluster, node);
        if (address_equal(address, &direct)) {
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
