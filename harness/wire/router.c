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
    struct list errands;
    uint8_t owners[SLOT_COUNT];
};

struct errand_command {
    struct slice *args; /* one block, with their bytes */
    size_t count;
    reply_handler *handler;
    void *context;
    size_t unit_start; /* its MULTI, or itself */
};

struct errand {
    struct list_link link;
    struct router *router;
    int slot;
    size_t node;
    int64_t timeout_us;
    ARRAY(struct errand_command) commands;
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

static void errand_free(struct errand *errand)
{
    list_remove(&errand->router->errands, &errand->link);
    ARRAY_EACH(command, &errand->commands) {
        free(command->args);
    }
    ARRAY_FREE(&errand->commands);
    free(errand);
}

void router_free(struct router *router)
{
    if (router == NULL) {
        return;
    }
    for (size_t node = 0; node < SCENARIO_MAX_NODES; node++) {
        connection_free(router->connections[node]);
    }
    LIST_EACH(errand, &router->errands, struct errand, link) {
        errand_free(errand);
    }
    free(router);
}

size_t router_owner(const struct router *router, int slot)
{
    return router->owners[slot];
}

static struct connection *connection_of(const struct errand *errand)
{
    struct router *router = errand->router;
    struct connection **connection = &router->connections[errand->node];
    if (*connection == NULL) {
        *connection =
            connection_new(router->stage, errand->node, router->client, errand->timeout_us);
    }
    connection_set_timeout(*connection, errand->timeout_us);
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

static bool redirect(struct errand *errand, const struct resp_value *reply)
{
    size_t node = reply_has_code(reply, "moved ask") ? node_named_by(errand->router->stage, reply)
                                                     : NODE_NONE;
    if (node == NODE_NONE || errand->redirections++ >= MOST_REDIRECTIONS) {
        return false;
    }
    errand->node = node;
    errand->is_asking = reply_has_code(reply, "ask");
    if (!errand->is_asking) {
        errand->router->owners[errand->slot] = (uint8_t)node;
    }
    return true;
}

static reply_handler on_reply;

/* ASKING holds for one command, or for one transaction. */
static void transmit(struct errand *errand, size_t index)
{
    const struct errand_command *command = &errand->commands.items[index];
    if (errand->is_asking && command->unit_start == index) {
        CONNECTION_SEND(connection_of(errand), NULL, NULL, SLICE("ASKING"));
    }
    connection_send(connection_of(errand), command->args, command->count, on_reply, errand);
}

static void on_reply(void *context, const struct resp_value *reply, const struct error *error)
{
    struct errand *errand = context;
    size_t index = errand->replied++;
    if (index == errand->answered && !errand->is_redirected) {
        errand->is_redirected = reply != NULL && redirect(errand, reply);
    }
    if (index == errand->answered && !errand->is_redirected) {
        const struct errand_command *command = &errand->commands.items[errand->answered++];
        if (reply == NULL && errand->router->owners[errand->slot] == errand->node) {
            give_up_on(errand->router, errand->node);
        }
        command->handler(command->context, reply, error);
    }
    if (errand->answered == errand->commands.count) {
        errand_free(errand);
    } else if (errand->replied == errand->commands.count) {
        errand->is_redirected = false;
        errand->replied = errand->commands.items[errand->answered].unit_start;
        for (size_t next = errand->replied; next < errand->commands.count; next++) {
            transmit(errand, next);
        }
    }
}

struct errand *router_begin(struct router *router, int slot, size_t node, int64_t timeout_us)
{
    struct errand *errand = NEW(struct errand);
    *errand =
        (struct errand){.router = router, .slot = slot, .node = node, .timeout_us = timeout_us};
    list_append(&router->errands, &errand->link);
    if (node != router->owners[slot]) {
        CONNECTION_SEND(connection_of(errand), NULL, NULL, SLICE("READONLY"));
    }
    return errand;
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

void errand_send(struct errand *errand, const struct slice *args, size_t count,
                 reply_handler *handler, void *context)
{
    size_t index = errand->commands.count;
    size_t unit_start =
        errand->is_in_transaction ? ARRAY_LAST(&errand->commands)->unit_start : index;
    errand->is_in_transaction =
        slice_is(args[0], "multi") ||
        (errand->is_in_transaction && !slice_is_among(args[0], "exec discard"));
    ARRAY_PUSH(&errand->commands, (struct errand_command){copy_words(args, count), count, handler,
                                                          context, unit_start});
    transmit(errand, index);
}
