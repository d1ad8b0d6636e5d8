/*
 * The links between nodes. A replica is pointed at a port of the proxy, which relays to its
 * primary, applies the link's faults, and records the stream.
 *
 * Usually each pair of nodes has a port of its own. Sentinels must see a node under one address,
 * so with them each node has one port, and a replica is known by the port that it announces.
 */
#pragma once

#include "harness/cluster/stage.h"

#define PROXY_HOST "127.0.0.1"

struct proxy;

struct proxy *proxy_new(struct stage *stage, bool records);
void proxy_free(struct proxy *proxy);

/* Where `from` reaches `to`. With Sentinels, `from` makes no difference. */
bool proxy_address(struct proxy *proxy, size_t from, size_t to, struct address *address,
                   struct error *error);
/* The node that an address is or leads to, or NODE_NONE. */
size_t proxy_destination(const struct proxy *proxy, const struct address *address);

void proxy_change(struct proxy *proxy, const struct link_change *change);
/* `nodes` is two nodes, or one for all of its links, or none for every link. */
void proxy_partition(struct proxy *proxy, uint32_t nodes);
void proxy_heal(struct proxy *proxy, uint32_t nodes);

/* In either direction. */
bool proxy_is_stalled(const struct proxy *proxy, size_t a, size_t b);
bool proxy_has_fault(const struct proxy *proxy, size_t a, size_t b);
