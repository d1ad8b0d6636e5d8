#include "harness/wire/router.h"

#include "base/list.h"
#include "base/number.h"
#include "harness/model/slot.h"
#include "harness/wire/reply.h"

enum {
    MOST_REDIRECTIONS = 5
};

struct router {
    struct stage *stage;
    int64_t client;
    struct connection *connections[SCENARIO_MAX_NODES];
    struct list pipelines;
    uint8_t owners[SLOT_COUNT];
};

struct routed_command {
    struct slice *args; /* one block, with their bytes */
    size_t count;
    reply_handler *handler;
    void *context;
    size_t unit_start; /* its MULTI, or itself */
};

struct pipeline {
    struct list_link link;
    struct router *router;
    int slot;
    size_t node;
    int64_t timeout_us;
    ARRAY(struct routed_command) commands;
    bool is_in_transaction;
    size_t replied;  /* in this round */
    size_t answered; /* to their handlers */
    int redirections;
    bool is_redirected; /* so the rest of this round's replies do not count */
    bool is_asking;
};

struct router *router_new(struct stage *stage, int64_t client)
{
    struct router *router = NEW(struct router);
    size_t shards = scenario_shard_count(stage->scenario);
    router->stage = stage;
    router->client = client;
    for (size_t shard = 0; shard < shards; shard++) {
        int first = slot_first_of_shard(shard, shards);
        memset(router->owners + first, (int)stage_primary_of_shard(stage, shard),
               (size_t)(slot_first_of_shard(shard + 1, shards) - first));
    }
    return router;
}

static void pipeline_free(struct pipeline *pipeline)
{
    list_remove(&pipeline->router->pipelines, &pipeline->link);
    ARRAY_EACH(command, &pipeline->commands) {
        free(command->args);
    }
    ARRAY_FREE(&pipeline->commands);
    free(pipeline);
}

void router_free(struct router *router)
{
    if (router == NULL) {
        return;
    }
    for (size_t node = 0; node < SCENARIO_MAX_NODES; node++) {
        connection_free(router->connections[node]);
    }
    LIST_EACH(pipeline, &router->pipelines, struct pipeline, link) {
        pipeline_free(pipeline);
    }
    free(router);
}

size_t router_owner(const struct router *router, int slot)
{
    return router->owners[slot];
}

static struct connection *connection_of(const struct pipeline *pipeline)
{
    struct router *router = pipeline->router;
    struct connection **connection = &router->connections[pipeline->node];
    if (*connection == NULL) {
        *connection =
            connection_new(router->stage, pipeline->node, router->client, pipeline->timeout_us);
    }
    connection_set_timeout(*connection, pipeline->timeout_us);
    return *connection;
}

/* The next node will say who owns its slots now. */
static void give_up_on(struct router *router, size_t node)
{
    size_t next = (node + 1) % router->stage->scenario->nodes.count;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        router->owners[slot] = router->owners[slot] == node ? (uint8_t)next : router->owners[slot];
    }
}

/* The node that "MOVED 3999 127.0.0.1:6381" names, or NODE_NONE. */
static size_t node_named_by(const struct stage *stage, const struct resp_value *redirection)
{
    struct slice rest = redirection->text;
    int64_t port;
    slice_take_until(&rest, ':');
    for (size_t node = 0; parse_int64(rest, &port) && node < stage->scenario->nodes.count; node++) {
        if (stage->nodes[node].public_port == port) {
            return node;
        }
    }
    return NODE_NONE;
}

static bool redirect(struct pipeline *pipeline, const struct resp_value *reply)
{
    size_t node = reply_has_code(reply, "moved ask") ? node_named_by(pipeline->router->stage, reply)
                                                     : NODE_NONE;
    if (node == NODE_NONE || pipeline->redirections++ >= MOST_REDIRECTIONS) {
        return false;
    }
    pipeline->node = node;
    pipeline->is_asking = reply_has_code(reply, "ask");
    if (!pipeline->is_asking) {
        pipeline->router->owners[pipeline->slot] = (uint8_t)node;
    }
    return true;
}

static reply_handler on_reply;

/* ASKING holds for one command, or for one transaction. */
static void transmit(struct pipeline *pipeline, size_t index)
{
    const struct routed_command *command = &pipeline->commands.items[index];
    if (pipeline->is_asking && command->unit_start == index) {
        CONNECTION_SEND(connection_of(pipeline), NULL, NULL, SLICE("ASKING"));
    }
    connection_send(connection_of(pipeline), command->args, command->count, on_reply, pipeline);
}

static void on_reply(void *context, const struct resp_value *reply, const struct error *error)
{
    struct pipeline *pipeline = context;
    size_t index = pipeline->replied++;
    if (index == pipeline->answered && !pipeline->is_redirected) {
        pipeline->is_redirected = reply != NULL && redirect(pipeline, reply);
    }
    if (index == pipeline->answered && !pipeline->is_redirected) {
        const struct routed_command *command = &pipeline->commands.items[pipeline->answered++];
        if (reply == NULL && pipeline->router->owners[pipeline->slot] == pipeline->node) {
            give_up_on(pipeline->router, pipeline->node);
        }
        command->handler(command->context, reply, error);
    }
    if (pipeline->answered == pipeline->commands.count) {
        pipeline_free(pipeline);
    } else if (pipeline->replied == pipeline->commands.count) {
        pipeline->is_redirected = false;
        pipeline->replied = pipeline->commands.items[pipeline->answered].unit_start;
        for (size_t next = pipeline->replied; next < pipeline->commands.count; next++) {
            transmit(pipeline, next);
        }
    }
}

struct pipeline *router_begin(struct router *router, int slot, size_t node, int64_t timeout_us)
{
    struct pipeline *pipeline = NEW(struct pipeline);
    *pipeline =
        (struct pipeline){.router = router, .slot = slot, .node = node, .timeout_us = timeout_us};
    list_append(&router->pipelines, &pipeline->link);
    if (node != router->owners[slot]) {
        CONNECTION_SEND(connection_of(pipeline), NULL, NULL, SLICE("READONLY"));
    }
    return pipeline;
}

static struct slice *copy_words(const struct slice *args, size_t count)
{
    size_t size = count * sizeof *args;
    for (size_t i = 0; i < count; i++) {
        size += args[i].length;
    }
    struct slice *words = allocate(size);
    char *next = (char *)(words + count);
    for (size_t i = 0; i < count; next += args[i++].length) {
        words[i] = (struct slice){
            args[i].length > 0 ? memcpy(next, args[i].data, args[i].length) : next, args[i].length};
    }
    return words;
}

void pipeline_send(struct pipeline *pipeline, const struct slice *args, size_t count,
                   reply_handler *handler, void *context)
{
    size_t index = pipeline->commands.count;
    size_t unit_start =
        pipeline->is_in_transaction ? ARRAY_LAST(&pipeline->commands)->unit_start : index;
    pipeline->is_in_transaction =
        slice_is(args[0], "multi") ||
        (pipeline->is_in_transaction && !slice_is_among(args[0], "exec discard"));
    ARRAY_PUSH(&pipeline->commands, (struct routed_command){copy_words(args, count), count, handler,
                                                            context, unit_start});
    transmit(pipeline, index);
}
