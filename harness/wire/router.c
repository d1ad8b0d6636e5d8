#include "harness/wire/router.h"

#include "base/list.h"
#include "base/number.h"
#include "harness/model/slot.h"
#include "harness/wire/reply.h"

enum {
    MOST_REDIRECTIONS = 5
};

struct aim {
    int slot;
    size_t node;
    int64_t timeout_us;
};

struct router {
    struct stage *stage;
    int64_t client;
    struct connection *connections[SCENARIO_MAX_NODES];
    struct list units;
    struct aim aim;
    struct routed_unit *transaction; /* whose MULTI has been sent, and not yet its end */
    uint8_t owners[SLOT_COUNT];
};

struct routed_command {
    struct slice *args; /* one block, with their bytes */
    size_t count;
    reply_handler *handler;
    void *context;
};

/* One command or one transaction. Its neighbours may be about keys that have not moved, so it is
 * redirected alone. */
struct routed_unit {
    struct list_link link;
    struct router *router;
    struct aim aim;
    ARRAY(struct routed_command) commands;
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

static void unit_free(struct routed_unit *unit)
{
    list_remove(&unit->router->units, &unit->link);
    ARRAY_EACH(command, &unit->commands) {
        free(command->args);
    }
    ARRAY_FREE(&unit->commands);
    free(unit);
}

void router_free(struct router *router)
{
    if (router == NULL) {
        return;
    }
    for (size_t node = 0; node < SCENARIO_MAX_NODES; node++) {
        connection_free(router->connections[node]);
    }
    LIST_EACH(unit, &router->units, struct routed_unit, link) {
        unit_free(unit);
    }
    free(router);
}

size_t router_owner(const struct router *router, int slot)
{
    return router->owners[slot];
}

static struct connection *connection_of(struct router *router, struct aim aim)
{
    struct connection **connection = &router->connections[aim.node];
    if (*connection == NULL) {
        *connection = connection_new(router->stage, aim.node, router->client, aim.timeout_us);
    }
    connection_set_timeout(*connection, aim.timeout_us);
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

static bool redirect(struct routed_unit *unit, const struct resp_value *reply)
{
    size_t node =
        reply_has_code(reply, "moved ask") ? node_named_by(unit->router->stage, reply) : NODE_NONE;
    if (node == NODE_NONE || unit->redirections++ >= MOST_REDIRECTIONS) {
        return false;
    }
    unit->aim.node = node;
    unit->is_asking = reply_has_code(reply, "ask");
    if (!unit->is_asking) {
        unit->router->owners[unit->aim.slot] = (uint8_t)node;
    }
    return true;
}

static reply_handler on_reply;

/* ASKING holds for one command, or for one transaction. */
static void transmit(struct routed_unit *unit, size_t index)
{
    const struct routed_command *command = &unit->commands.items[index];
    struct connection *connection = connection_of(unit->router, unit->aim);
    if (unit->is_asking && index == 0) {
        CONNECTION_SEND(connection, NULL, NULL, SLICE("ASKING"));
    }
    connection_send(connection, command->args, command->count, on_reply, unit);
}

static void on_reply(void *context, const struct resp_value *reply, const struct error *error)
{
    struct routed_unit *unit = context;
    size_t index = unit->replied++;
    if (index == unit->answered && !unit->is_redirected) {
        unit->is_redirected = reply != NULL && redirect(unit, reply);
    }
    if (index == unit->answered && !unit->is_redirected) {
        const struct routed_command *command = &unit->commands.items[unit->answered++];
        if (reply == NULL && unit->router->owners[unit->aim.slot] == unit->aim.node) {
            give_up_on(unit->router, unit->aim.node);
        }
        command->handler(command->context, reply, error);
    }
    if (unit->answered == unit->commands.count) {
        unit_free(unit);
    } else if (unit->replied == unit->commands.count) {
        unit->is_redirected = false;
        unit->replied = 0;
        for (size_t next = 0; next < unit->commands.count; next++) {
            transmit(unit, next);
        }
    }
}

void router_aim(struct router *router, int slot, size_t node, int64_t timeout_us)
{
    router->aim = (struct aim){slot, node, timeout_us};
    router->transaction = NULL;
    if (node != router->owners[slot]) {
        CONNECTION_SEND(connection_of(router, router->aim), NULL, NULL, SLICE("READONLY"));
    }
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

void router_send(struct router *router, const struct slice *args, size_t count,
                 reply_handler *handler, void *context)
{
    struct routed_unit *unit = router->transaction;
    if (unit == NULL) {
        unit = NEW(struct routed_unit);
        *unit = (struct routed_unit){.router = router, .aim = router->aim};
        list_append(&router->units, &unit->link);
    }
    bool goes_on = router->transaction != NULL ? !slice_is_among(args[0], "exec discard")
                                               : slice_is(args[0], "multi");
    router->transaction = goes_on ? unit : NULL;
    ARRAY_PUSH(&unit->commands,
               (struct routed_command){copy_words(args, count), count, handler, context});
    transmit(unit, unit->commands.count - 1);
}
