/* Makes a Cluster of new nodes: gives the shards their slots, and their replicas. */
#include <stdio.h>

#include "harness/driver/cluster_nodes.h"
#include "harness/model/slot.h"
#include "harness/run/steps/steps.h"

#define FORM_WITHIN_US (60 * SECOND)

bool run_add_cluster_addresses(struct run *run, size_t node, struct node_config *config,
                               char texts[2][NUMBER_TEXT_SIZE], struct error *error)
{
    if (!proxy_bus_port(run->proxy, node, &run->nodes[node].public_bus_port, error)) {
        return false;
    }
    snprintf(texts[0], NUMBER_TEXT_SIZE, "%u", run->stage.nodes[node].public_port);
    snprintf(texts[1], NUMBER_TEXT_SIZE, "%u", run->nodes[node].public_bus_port);
    const char *port =
        run->stage.cluster->uses_tls ? "cluster-announce-tls-port" : "cluster-announce-port";
    ARRAY_PUSH(&config->passed, (struct setting){"cluster-announce-ip", PROXY_HOST, 0});
    ARRAY_PUSH(&config->passed, (struct setting){port, texts[0], 0});
    ARRAY_PUSH(&config->passed, (struct setting){"cluster-announce-bus-port", texts[1], 0});
    return true;
}

size_t run_node_with_id(const struct run *run, struct slice cluster_id)
{
    for (size_t node = 0; node < run->stage.scenario->nodes.count; node++) {
        if (slice_is(cluster_id, run->nodes[node].cluster_id)) {
            return node;
        }
    }
    return NODE_NONE;
}

static void ask(struct task *task, struct command_line command, task_reply_action *then)
{
    task_try(task, task_connection(task, task->step.node), command, then);
}

static int first_slot_of(const struct task *task, size_t shards_further)
{
    const struct stage *stage = &task->run->stage;
    return slot_first_of_shard(stage->nodes[task->step.node].shard + shards_further,
                               scenario_shard_count(stage->scenario));
}

static void on_slots_added(struct task *task, const struct resp_value *reply)
{
    char epoch[NUMBER_TEXT_SIZE];
    /* Equal epochs would have to be settled first, while the scenario runs. */
    if (task_accept(task, "CLUSTER ADDSLOTSRANGE", reply)) {
        ask(task,
            COMMAND(SLICE("CLUSTER"), SLICE("SET-CONFIG-EPOCH"),
                    format_int64(epoch, (int64_t)task->step.node + 1)),
            task_ignore_reply);
    }
}

static void on_id(struct task *task, const struct resp_value *reply)
{
    struct run_node *node = &task->run->nodes[task->step.node];
    char first[NUMBER_TEXT_SIZE];
    char last[NUMBER_TEXT_SIZE];
    if (!task_accept(task, "CLUSTER MYID", reply)) {
        return;
    }
    snprintf(node->cluster_id, sizeof node->cluster_id, "%.*s", SLICE_ARGS(reply->text));
    if (task->run->stage.nodes[task->step.node].upstream != NODE_NONE) {
        on_slots_added(task, reply);
        return;
    }
    ask(task,
        COMMAND(SLICE("CLUSTER"), SLICE("ADDSLOTSRANGE"),
                format_int64(first, first_slot_of(task, 0)),
                format_int64(last, first_slot_of(task, 1) - 1)),
        on_slots_added);
}

void assign_slots(struct task *task)
{
    ask(task, COMMAND(SLICE("CLUSTER"), SLICE("MYID")), on_id);
}

/* Gossip would introduce them too, but slowly. */
void meet_earlier_nodes(struct task *task)
{
    const struct run *run = task->run;
    for (size_t other = 0; other < task->step.node; other++) {
        char port[NUMBER_TEXT_SIZE];
        char bus_port[NUMBER_TEXT_SIZE];
        CONNECTION_SEND(task_connection(task, task->step.node), NULL, NULL, SLICE("CLUSTER"),
                        SLICE("MEET"), SLICE(PROXY_HOST),
                        format_int64(port, run->stage.nodes[other].public_port),
                        format_int64(bus_port, run->nodes[other].public_bus_port));
    }
    ask(task, COMMAND(SLICE("PING")), task_ignore_reply);
}

static void try_again(struct task *task, task_action *again)
{
    if (!task_retry(task, again)) {
        task_fail(task, "%s did not find its place in the Cluster",
                  task_name_of(task, task->step.node));
        run_append_log_tail(task->run, task->step.node, &task->details);
    }
}

static void ask_to_replicate(struct task *task);

static void on_replicating(struct task *task, const struct resp_value *reply)
{
    if (reply != NULL && reply->type != RESP_ERROR) {
        task_succeed(task);
    } else {
        try_again(task, ask_to_replicate);
    }
}

static void ask_to_replicate(struct task *task)
{
    const struct run *run = task->run;
    const char *id = run->nodes[run->stage.nodes[task->step.node].upstream].cluster_id;
    ask(task, COMMAND(SLICE("CLUSTER"), SLICE("REPLICATE"), slice_of(id)), on_replicating);
}

void join_shard(struct task *task)
{
    task_allow(task, FORM_WITHIN_US);
    (task->run->stage.nodes[task->step.node].upstream != NODE_NONE ? ask_to_replicate
                                                                   : task_succeed)(task);
}

static bool knows_every_role(const struct run *run, struct slice view)
{
    size_t known = 0;
    for (struct cluster_node each; cluster_nodes_take(&view, &each); known++) {
        size_t node = run_node_with_id(run, each.id);
        if (node == NODE_NONE || !each.is_sound ||
            run_node_with_id(run, each.upstream_id) != run->stage.nodes[node].upstream) {
            return false;
        }
    }
    return known == run->stage.scenario->nodes.count;
}

static void ask_for_view(struct task *task);

static void on_state(struct task *task, const struct resp_value *reply)
{
    if (reply != NULL && slice_starts_with(reply->text, "cluster_state:ok")) {
        task_succeed(task);
    } else {
        try_again(task, ask_for_view);
    }
}

static void on_view(struct task *task, const struct resp_value *reply)
{
    if (reply != NULL && knows_every_role(task->run, reply->text)) {
        ask(task, COMMAND(SLICE("CLUSTER"), SLICE("INFO")), on_state);
    } else {
        try_again(task, ask_for_view);
    }
}

static void ask_for_view(struct task *task)
{
    ask(task, COMMAND(SLICE("CLUSTER"), SLICE("NODES")), on_view);
}

void await_cluster(struct task *task)
{
    task_allow(task, FORM_WITHIN_US);
    ask_for_view(task);
}

/* PUBLISH would go over the bus. SPUBLISH is replicated, but needs a channel of this shard's. */
void prime_shard_stream(struct task *task)
{
    char channel[NUMBER_TEXT_SIZE];
    int64_t number = 0;
    for (int slot = -1; slot < first_slot_of(task, 0) || slot >= first_slot_of(task, 1);) {
        slot = slot_of_key(format_int64(channel, ++number));
    }
    ask(task, COMMAND(SLICE("SPUBLISH"), format_int64(channel, number), SLICE("ready")),
        task_ignore_reply);
}
