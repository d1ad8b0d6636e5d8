#include "harness/wire/gateway.h"

#include "harness/wire/caller.h"
#include "harness/wire/proxy.h"

struct port {
    struct gateway *gateway;
    size_t node;
    struct listener *listener;
};

/* A connection that waits for its TLS handshake, or for the gateway to open. */
struct newcomer {
    struct list_link link;
    const struct port *port;
    struct socket *socket;
};

struct gateway {
    struct gateway_request request;
    struct port ports[SCENARIO_MAX_NODES + 1];
    struct proxy *proxy; /* or NULL */
    struct list newcomers;
    struct callers callers; /* with no stage while it is closed */
};

static void admit(const struct port *port, struct socket *socket)
{
    struct gateway *gateway = port->gateway;
    const struct gateway_request *request = &gateway->request;
    const struct stage *stage = gateway->callers.stage;
    size_t node = port->node != NODE_NONE ? port->node : stage->primary;
    if (stage->nodes[node].state == NODE_DOWN) {
        socket_reset(socket);
        return;
    }
    struct buffer name = {0};
    if (request->name_client != NULL) {
        request->name_client(request->context, socket, &name);
    }
    struct caller *caller = caller_open(&gateway->callers, socket, node, buffer_slice(&name));
    caller->follows_primary = port->node == NODE_NONE;
    struct socket *onward = caller->relay->ends[RELAY_CALLEE].socket;
    if (request->tls && request->match_certificate != NULL && onward != NULL) {
        request->match_certificate(onward, socket);
    }
    buffer_free(&name);
}

static void on_newcomer_ready(void *context, unsigned events)
{
    (void)events;
    struct newcomer *newcomer = context;
    struct gateway *gateway = newcomer->port->gateway;
    socket_watch(newcomer->socket, 0);
    if (gateway->callers.stage != NULL) {
        list_remove(&gateway->newcomers, &newcomer->link);
        admit(newcomer->port, newcomer->socket);
        free(newcomer);
    }
}

static void on_accept(void *context, struct socket *socket, const struct error *error)
{
    (void)error;
    const struct port *port = context;
    struct proxy *proxy = port->node != NODE_NONE ? port->gateway->proxy : NULL;
    if (socket == NULL || (proxy != NULL && proxy_adopt(proxy, socket, port->node))) {
        return;
    }
    struct newcomer *newcomer = NEW(struct newcomer);
    *newcomer = (struct newcomer){.port = port, .socket = socket};
    list_append(&port->gateway->newcomers, &newcomer->link);
    socket->on_ready = on_newcomer_ready;
    socket->context = newcomer;
    socket_watch(socket, SOCKET_WRITABLE);
}

struct gateway *gateway_new(const struct gateway_request *request, struct error *error)
{
    struct gateway *gateway = NEW(struct gateway);
    gateway->request = *request;
    for (size_t i = 0; i <= request->nodes; i++) {
        struct port *port = &gateway->ports[i];
        uint16_t number = request->first_port == 0 ? 0 : (uint16_t)(request->first_port + i);
        struct listen_request listen = {{PROXY_HOST, number}, request->tls, on_accept, port};
        *port = (struct port){gateway, i < request->nodes ? i : NODE_NONE,
                              host_listen(request->host, &listen, error)};
        if (port->listener == NULL) {
            gateway_free(gateway);
            return NULL;
        }
    }
    return gateway;
}

void gateway_free(struct gateway *gateway)
{
    if (gateway == NULL) {
        return;
    }
    gateway_close(gateway);
    LIST_EACH(newcomer, &gateway->newcomers, struct newcomer, link) {
        socket_close(newcomer->socket);
        free(newcomer);
    }
    for (size_t i = 0; i <= gateway->request.nodes && gateway->ports[i].listener != NULL; i++) {
        listener_close(gateway->ports[i].listener);
    }
    free(gateway);
}

uint16_t gateway_port(const struct gateway *gateway, size_t node)
{
    return gateway->ports[MIN(node, gateway->request.nodes)].listener->port;
}

void gateway_share(struct gateway *gateway, struct proxy *proxy)
{
    gateway->proxy = proxy;
}

void gateway_open(struct gateway *gateway, struct stage *stage, struct links *links)
{
    gateway->callers = (struct callers){.stage = stage, .links = links};
    LIST_EACH(newcomer, &gateway->newcomers, struct newcomer, link) {
        socket_watch(newcomer->socket, SOCKET_WRITABLE);
    }
}

void gateway_close(struct gateway *gateway)
{
    if (gateway != NULL) {
        gateway->proxy = NULL;
        callers_close(&gateway->callers);
    }
}

void gateway_follow_primary(struct gateway *gateway)
{
    if (gateway == NULL) {
        return;
    }
    LIST_EACH(caller, &gateway->callers.all, struct caller, link) {
        if (caller->follows_primary && caller->dialogue.node != gateway->callers.stage->primary) {
            relay_close(caller->relay, false);
        }
    }
}

void gateway_forget_clients(struct gateway *gateway)
{
    if (gateway != NULL) {
        roster_forget_absent(&gateway->callers.roster);
    }
}
