#include "server/commands/peers.h"

#include <inttypes.h>

bool peer_type_read(struct call *call, size_t index, enum peer_type *type)
{
    static const char *const names[] = {[PEER_NORMAL] = "normal",
                                        [PEER_REPLICA] = "replica slave",
                                        [PEER_PUBSUB] = "pubsub",
                                        [PEER_PRIMARY] = "master primary"};
    for (*type = 0; *type < PEER_ANY; (*type)++) {
        if (slice_is_among(call->args[index], names[*type])) {
            return true;
        }
    }
    reply_error(call, "ERR Unknown client type '%.*s'", SLICE_ARGS(call->args[index]));
    return false;
}

struct peer peer_of_client(struct client *client)
{
    return (struct peer){client_class(client) == CLIENT_CLASS_PUBSUB ? PEER_PUBSUB : PEER_NORMAL,
                         client->id, client->socket, client, NULL};
}

peer_array peers_of(struct node *node)
{
    peer_array peers = {0};
    LIST_EACH(client, &node->clients.all, struct client, in_all) {
        if (client->state < CLIENT_DRAINING) {
            ARRAY_PUSH(&peers, peer_of_client(client));
        }
    }
    LIST_EACH(link, &node->feed.links, struct replica_link, in_feed) {
        ARRAY_PUSH(&peers,
                   (struct peer){PEER_REPLICA, link->profile.client_id, link->socket, NULL, link});
    }
    if (node_is_replica(node) && upstream_is_up(node->upstream)) {
        ARRAY_PUSH(&peers, (struct peer){PEER_PRIMARY, node->stream_client->id,
                                         node->upstream->socket, node->stream_client, NULL});
    }
    return peers;
}

static void append_end(struct buffer *out, const struct peer *peer, bool is_local_end)
{
    struct address address = is_local_end ? socket_local(peer->socket) : socket_peer(peer->socket);
    address_append(out, &address);
}

bool peer_has_address(const struct peer *peer, bool is_local_end, struct slice address)
{
    struct buffer text = {0};
    append_end(&text, peer, is_local_end);
    bool matches = slice_equal(buffer_slice(&text), address);
    buffer_free(&text);
    return matches;
}

static void append_flags(struct buffer *out, const struct peer *peer, const struct client *client)
{
    size_t before = out->length;
    buffer_printf(out, "%s%s%s%s%s%s%s", peer->type == PEER_REPLICA ? "S" : "",
                  peer->type == PEER_PRIMARY ? "M" : "", peer->type == PEER_PUBSUB ? "P" : "",
                  list_holds(&client->node->clients.monitors, &client->in_monitors) ? "O" : "",
                  client->transaction.is_open ? "x" : "",
                  client->state == CLIENT_WAITING || client->state == CLIENT_POSTPONED ? "b" : "",
                  client->tracker.is_on ? "t" : "");
    buffer_append_text(out, out->length == before ? "N" : "");
}

static const char *or_empty(const char *text)
{
    return text != NULL ? text : "";
}

void peer_describe(struct buffer *out, struct node *node, const struct peer *peer)
{
    const struct replica_link *link = peer->link;
    struct client view = link == NULL ? *peer->client
                                      : (struct client){.node = node,
                                                        .protocol = 2,
                                                        .input = link->input,
                                                        .connected = link->attached,
                                                        .last_active = link->last_heard};
    size_t unsent = link != NULL ? (size_t)replica_link_unsent(link) : view.output.length;
    if (peer->type == PEER_PRIMARY) {
        view.input = node->upstream->input;
        view.last_active = node->upstream->last_heard;
        unsent = 0;
    }
    struct mono_time now = host_now(node->host);
    buffer_printf(out, "id=%" PRIu64 " addr=", peer->id);
    append_end(out, peer, false);
    buffer_append_text(out, " laddr=");
    append_end(out, peer, true);
    buffer_printf(out, " name=%s age=%" PRId64 " idle=%" PRId64 " flags=", or_empty(view.name),
                  mono_elapsed(view.connected, now) / SECOND,
                  mono_elapsed(view.last_active, now) / SECOND);
    append_flags(out, peer, link == NULL ? peer->client : &view);
    buffer_printf(out, " db=%u sub=%zu psub=%zu ssub=%zu multi=%" PRId64 " watch=%zu", view.db,
                  view.subscriptions[SUBSCRIPTION_CHANNEL].count,
                  view.subscriptions[SUBSCRIPTION_PATTERN].count,
                  view.subscriptions[SUBSCRIPTION_SHARD].count,
                  view.transaction.is_open ? (int64_t)view.transaction.count : -1,
                  view.watches.count);
    buffer_printf(out, " qbuf=%zu qbuf-free=%zu argv-mem=0 multi-mem=%zu", view.input.length,
                  view.input.room, view.transaction.queue.length);
    buffer_printf(out, " obl=0 oll=%d omem=%zu tot-mem=%zu events=%s", unsent > 0, unsent,
                  client_footprint(&view) + (link != NULL ? unsent : 0), unsent > 0 ? "rw" : "r");
    buffer_printf(out, " cmd=%s user=default redir=%" PRId64 " resp=%d lib-name=%s lib-ver=%s\n",
                  view.last_command != NULL ? view.last_command->name
                  : link != NULL            ? "replconf"
                                            : "NULL",
                  tracker_redirection(&view.tracker), view.protocol, or_empty(view.library_name),
                  or_empty(view.library_version));
}

void peer_close(struct call *call, const struct peer *peer)
{
    if (peer->type == PEER_REPLICA) {
        replica_link_drop(peer->link, "CLIENT KILL");
    } else if (peer->type == PEER_PRIMARY) {
        upstream_drop(call->node->upstream, "CLIENT KILL");
    } else if (peer->client == call->client) {
        client_close_after_reply(peer->client);
    } else {
        client_close(peer->client);
    }
}
