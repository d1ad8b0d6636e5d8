#include "harness/wire/proxy.h"

#include "harness/wire/relay.h"

struct route {
    struct proxy *proxy;
    size_t from; /* NODE_NONE if anyone may come this way */
    size_t to;
    struct listener *listener;
};

struct proxy {
    struct stage *stage;
    bool records;
    ARRAY(struct route *) routes;
    struct list relays;
    size_t side;                /* of `faults`: the nodes, and then everyone else */
    struct link_faults *faults; /* by sender, then by receiver */
};

struct proxy *proxy_new(struct stage *stage, bool records)
{
    struct proxy *proxy = NEW(struct proxy);
    size_t side = stage->scenario->nodes.count + 1;
    *proxy = (struct proxy){.stage = stage, .records = records, .side = side};
    proxy->faults = allocate_zeroed(side * side, sizeof *proxy->faults);
    return proxy;
}

void proxy_free(struct proxy *proxy)
{
    if (proxy == NULL) {
        return;
    }
    LIST_EACH(relay, &proxy->relays, struct relay, link) {
        relay_close(relay, false);
    }
    ARRAY_EACH(route, &proxy->routes) {
        listener_close((*route)->listener);
        free(*route);
    }
    ARRAY_FREE(&proxy->routes);
    free(proxy->faults);
    free(proxy);
}

struct link_faults *proxy_faults(const struct proxy *proxy, size_t from, size_t to)
{
    size_t others = proxy->side - 1;
    return &proxy->faults[MIN(from, others) * proxy->side + MIN(to, others)];
}

void proxy_forget(struct proxy *proxy, struct relay *relay)
{
    list_remove(&proxy->relays, &relay->link);
}

static void on_accept(void *context, struct socket *socket, const struct error *error)
{
    (void)error;
    struct route *route = context;
    struct proxy *proxy = route->proxy;
    if (socket != NULL) {
        struct tap tap = tap_make(proxy->stage, route->to, route->from, proxy->records);
        list_append(&proxy->relays, &relay_open(proxy, tap, socket)->link);
    }
}

static struct route *find_route(struct proxy *proxy, size_t from, size_t to, struct error *error)
{
    ARRAY_EACH(each, &proxy->routes) {
        if ((*each)->from == from && (*each)->to == to) {
            return *each;
        }
    }
    struct route *route = NEW(struct route);
    struct listen_request request = {{PROXY_HOST, 0}, .on_accept = on_accept, .context = route};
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

static void wake_relays(struct proxy *proxy)
{
    LIST_EACH(relay, &proxy->relays, struct relay, link) {
        relay_wake(relay);
    }
}

static void reset_relays(struct proxy *proxy, size_t a, size_t b)
{
    LIST_EACH(relay, &proxy->relays, struct relay, link) {
        const struct tap *tap = &relay->tap;
        if ((tap->primary == a && tap->replica == b) || (tap->primary == b && tap->replica == a)) {
            relay_close(relay, true);
        }
    }
}

void proxy_change(struct proxy *proxy, const struct link_change *change)
{
    struct link_faults *faults = proxy_faults(proxy, change->from, change->to);
    if (change->delay_us.given) {
        faults->delay_us = change->delay_us.value;
    }
    if (change->rate.given) {
        faults->rate = change->rate.value;
    }
    if (change->stall.given) {
        faults->is_stalled = change->stall.value != 0;
    }
    if (change->cut_after.given) {
        faults->cut_after = change->cut_after;
    }
    if (change->reset) {
        reset_relays(proxy, change->from, change->to);
    }
    wake_relays(proxy);
}

static void for_links_of(struct proxy *proxy, uint32_t nodes, void (*change)(struct link_faults *))
{
    for (size_t from = 0; from < proxy->side; from++) {
        for (size_t to = 0; to < proxy->side; to++) {
            uint64_t ends = UINT64_C(1) << from | UINT64_C(1) << to;
            if ((ends & nodes) == nodes) {
                change(proxy_faults(proxy, from, to));
            }
        }
    }
    wake_relays(proxy);
}

static void stall(struct link_faults *faults)
{
    faults->is_stalled = true;
}

static void mend(struct link_faults *faults)
{
    *faults = (struct link_faults){0};
}

void proxy_partition(struct proxy *proxy, uint32_t nodes)
{
    for_links_of(proxy, nodes, stall);
}

void proxy_heal(struct proxy *proxy, uint32_t nodes)
{
    for_links_of(proxy, nodes, mend);
}

bool proxy_is_stalled(const struct proxy *proxy, size_t a, size_t b)
{
    return proxy_faults(proxy, a, b)->is_stalled || proxy_faults(proxy, b, a)->is_stalled;
}

static bool is_faulty(const struct link_faults *faults)
{
    return faults->is_stalled || faults->delay_us > 0 || faults->rate > 0 ||
           faults->cut_after.given;
}

bool proxy_has_fault(const struct proxy *proxy, size_t a, size_t b)
{
    return is_faulty(proxy_faults(proxy, a, b)) || is_faulty(proxy_faults(proxy, b, a));
}
