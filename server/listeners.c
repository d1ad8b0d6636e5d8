#include "server/listeners.h"

#include <errno.h>

#include "server/node.h"

static void on_accept(void *context, struct socket *socket, const struct error *error)
{
    struct node *node = context;
    if (socket == NULL) {
        log_warning(&node->log, "Cannot accept a client: %s", error->message);
    } else {
        clients_accept(node, socket);
    }
}

static bool listen_on(struct node *node, struct slice name, int64_t port, bool tls,
                      struct error *error)
{
    bool is_optional = slice_starts_with(name, "-");
    name = slice_skip(name, is_optional);
    name = slice_is(name, "*") ? SLICE("0.0.0.0") : slice_is(name, "::*") ? SLICE("::") : name;

    struct listen_request request = {.on_accept = on_accept, .context = node, .tls = tls};
    if (!address_set(&request.address, name, (uint16_t)port)) {
        return error_set(error, "a bind address is too long");
    }
    struct listener *listener = host_listen(node->host, &request, error);
    if (listener == NULL) {
        /* Optional means that the machine may lack the address, not that a rival may hold it. */
        return is_optional && error->system_code != EADDRINUSE;
    }
    ARRAY_PUSH(&node->listeners.open, listener);
    return true;
}

bool listeners_open(struct node *node, struct error *error)
{
    const struct config *config = node->config;
    listeners_close(&node->listeners);
    ARRAY_EACH(name, &config->bind.list) {
        if ((config->port != 0 && !listen_on(node, *name, config->port, false, error)) ||
            (config->tls_port != 0 && !listen_on(node, *name, config->tls_port, true, error))) {
            return false;
        }
    }
    return node->listeners.open.count > 0 ||
           error_set(error, "bind and port leave nowhere to listen");
}

void listeners_close(struct listeners *listeners)
{
    ARRAY_EACH(listener, &listeners->open) {
        listener_close(*listener);
    }
    ARRAY_FREE(&listeners->open);
}

uint16_t listeners_port(const struct node *node)
{
    const struct config *config = node->config;
    bool prefers_tls = config->tls_port != 0 && (config->upstream.uses_tls || config->port == 0);
    return (uint16_t)(prefers_tls ? config->tls_port : config->port);
}

bool listeners_apply_tls(struct node *node, struct error *error)
{
    const struct config *config = node->config;
    return (config->tls_port == 0 && !config->upstream.uses_tls) ||
           host_configure_tls(node->host, &config->tls, error);
}

bool listeners_apply_tls_port(struct node *node, struct error *error)
{
    return listeners_apply_tls(node, error) && listeners_open(node, error);
}
