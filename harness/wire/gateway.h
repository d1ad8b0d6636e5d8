/*
 * The ports through which clients reach the nodes: one for each node, and one that leads to the
 * current primary. Each connection gets a relay, so that the faults of the party "clients" act on
 * it. The ports outlive any one run, and so keep their numbers when a cluster is reset.
 */
#pragma once

#include "harness/cluster/stage.h"
#include "harness/wire/links.h"
#include "harness/wire/proxy.h"

struct gateway_request {
    struct host *host;
    size_t nodes;
    uint16_t first_port; /* 0 for any free ones */
    bool tls;
    /* For clients from outside, whose connections are recorded and may be half closed. It appends
     * a name for the one that has just connected. The harness's own clients record themselves. */
    void (*name_client)(void *context, struct socket *client, struct buffer *name);
    /* With `tls`, makes a new connection to a node show a certificate only if the client did. */
    void (*match_certificate)(struct socket *node, struct socket *client);
    void *context;
};

struct gateway;

struct gateway *gateway_new(const struct gateway_request *request, struct error *error);
/* Accepts NULL. */
void gateway_free(struct gateway *gateway);

/* NODE_NONE stands for whichever node is the primary. */
uint16_t gateway_port(const struct gateway *gateway, size_t node);

/* Until it is closed, the connections that nodes and Sentinels make go to the proxy. */
void gateway_share(struct gateway *gateway, struct proxy *proxy);
/* Lets clients in, who wait until then. */
void gateway_open(struct gateway *gateway, struct stage *stage, struct links *links);
/* Breaks every connection. This and the next two accept NULL, and one that is not open. */
void gateway_close(struct gateway *gateway);
/* Breaks the connections that were made to the primary, if their node no longer is. */
void gateway_follow_primary(struct gateway *gateway);
/* Call after trimming the history, so that the places of clients that have left are used again. */
void gateway_forget_clients(struct gateway *gateway);
