/*
 * The ports through which servers reach each other. Each connection gets a relay, and a tap that
 * records its stream.
 *
 * A replica is pointed at a port that is its own, so its link's faults hold from the first byte.
 * Each node also has a public port, which it announces, for FAILOVER. There a replica is known only
 * once it announces itself.
 *
 * Servers that hold elections pass addresses on to each other and to clients, so there a member has
 * only its public port, and the cluster is asked who calls. If the user's programs have a port for
 * the member, that is the one.
 */
#pragma once

#include "harness/cluster/stage.h"
#include "harness/wire/links.h"

#define PROXY_HOST "127.0.0.1"

struct proxy;

struct proxy *proxy_new(struct stage *stage, struct links *links, bool records);
/* Free the links first. Accepts NULL. */
void proxy_free(struct proxy *proxy);

/* Where `from` reaches `to`, or with NODE_NONE its public port. */
bool proxy_address(struct proxy *proxy, size_t from, size_t to, struct address *address,
                   struct error *error);
/* Where the other nodes of a Cluster reach the node's bus. */
bool proxy_bus_port(struct proxy *proxy, size_t node, uint16_t *port, struct error *error);
/* The node that an address is or leads to, or NODE_NONE. */
size_t proxy_destination(const struct proxy *proxy, const struct address *address);

/* Takes a connection to a port for programs, if it was a member that made it. */
bool proxy_adopt(struct proxy *proxy, struct socket *socket, size_t to);
/* The Sentinels that were last seen to promote the node, once. */
uint32_t proxy_take_promoters(struct proxy *proxy, size_t node);
