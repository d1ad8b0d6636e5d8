#include "harness/cluster/stage.h"

#include "base/number.h"

bool stage_has_replicas(const struct stage *stage, size_t node)
{
    for (size_t other = 0; other < stage->scenario->nodes.count; other++) {
        if (stage->nodes[other].upstream == node) {
            return true;
        }
    }
    return false;
}

size_t stage_root_of(const struct stage *stage, size_t node)
{
    for (size_t hops = 0; hops < SCENARIO_MAX_NODES; hops++) {
        if (stage->nodes[node].upstream == NODE_NONE) {
            return node;
        }
        node = stage->nodes[node].upstream;
    }
    return NODE_NONE;
}

int stage_new_client(struct stage *stage)
{
    char name[NUMBER_TEXT_SIZE];
    int64_t number = (int64_t)stage->history->clients.count + 1;
    return history_add_client(stage->history, format_int64(name, number));
}

struct address stage_client_address(const struct stage *stage, size_t node)
{
    uint16_t port = node == NODE_NONE ? stage->primary_port : stage->nodes[node].client_port;
    return port != 0 ? (struct address){"127.0.0.1", port}
                     : stage->cluster->ops->address(stage->cluster, node);
}

size_t stage_primary_of_shard(const struct stage *stage, size_t shard)
{
    size_t best = stage->primary;
    int best_rank = 0;
    for (size_t node = 0; node < stage->scenario->nodes.count; node++) {
        const struct stage_node *state = &stage->nodes[node];
        int rank = 1 + (state->state == NODE_RUNNING) + 2 * (state->upstream == NODE_NONE);
        if (state->shard == shard && rank > best_rank) {
            best = node;
            best_rank = rank;
        }
    }
    return best;
}
