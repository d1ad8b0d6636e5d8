/* Every connection of a node in one form, for CLIENT LIST and KILL. */
#pragma once

#include "server/call.h"

enum peer_type {
    PEER_NORMAL,
    PEER_REPLICA,
    PEER_PUBSUB,
    PEER_PRIMARY,
    PEER_ANY,
};

struct peer {
    enum peer_type type;
    uint64_t id;
    struct socket *socket;
    struct client *client;     /* NULL for a link to a replica */
    struct replica_link *link; /* NULL for all others */
};

typedef ARRAY(struct peer) peer_array;

/* Replies with an error when it returns false. */
bool peer_type_read(struct call *call, size_t index, enum peer_type *type);

struct peer peer_of_client(struct client *client);
peer_array peers_of(struct node *node);

/* One line of CLIENT LIST. */
void peer_describe(struct buffer *out, struct node *node, const struct peer *peer);
bool peer_has_address(const struct peer *peer, bool is_local_end, struct slice address);
/* The caller's own connection is closed after its reply. */
void peer_close(struct call *call, const struct peer *peer);
