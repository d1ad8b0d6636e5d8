#include "tests/support/played_node.h"

static struct address address_of(struct cluster *cluster, size_t index)
{
    (void)index;
    const struct played_node *node = CONTAINER_OF(cluster, struct played_node, cluster);
    return (struct address){"127.0.0.1", node->acceptor.listener->port};
}

void played_node_open(struct played_node *node, enum host_rig_kind kind)
{
    static const struct cluster_ops ops = {.address = address_of};
    *node = (struct played_node){.rig = host_rig_new(kind), .cluster = {.ops = &ops}};
    struct host *host = node->rig->host;
    acceptor_open(&node->acceptor, host, 0, false);
    history_add_node(&node->history, SLICE("a"), NULL);
    node->stage = (struct stage){.host = host,
                                 .cluster = &node->cluster,
                                 .history = &node->history,
                                 .started = host_now(host)};
}

void played_node_accept(struct played_node *node)
{
    while (node->acceptor.accepted == NULL) {
        host_rig_turn(node->rig);
    }
    speaker_open(&node->speaker, node->acceptor.accepted);
}

void played_node_close(struct played_node *node)
{
    speaker_close(&node->speaker);
    listener_close(node->acceptor.listener);
    history_free(&node->history);
    host_rig_free(node->rig);
}
