#include "harness/workload/client.h"

#include "base/number.h"
#include "harness/model/slot.h"
#include "harness/wire/connection.h"
#include "harness/wire/links.h"
#include "harness/wire/router.h"
#include "harness/workload/generator.h"

#define REPLY_TIMEOUT (500 * MILLISECOND)
#define BLOCKED_TIMEOUT (3 * SECOND)
#define RETRY_PAUSE (50 * MILLISECOND)
#define WAIT_TIMEOUT_MS "200"

/* A client that has had no error learns of a failover late, as real ones do. So for a few turns
 * some may write to the old primary and others to the new one. */
#define NEWS_CHANCE 0.25

struct workload_client {
    struct workload_shared *shared;
    struct random random;
    struct timer *timer;
    struct connection *connections[SCENARIO_MAX_NODES];
    bool is_silent[SCENARIO_MAX_NODES]; /* it left the last command unanswered */
    size_t primary;                     /* as far as it knows */
    size_t node;                        /* of this turn */
    struct connection *connection;      /* of this turn */
    /* In a Cluster, this stands in for the connections. */
    struct router *router;
    struct turn turn;
    size_t waiting;
    bool is_put_off; /* the turn has been chosen, and waits for its moment */
    bool has_failed; /* in this turn */
    bool holds_lease;
    struct buffer seen;
    struct buffer token;
};

/* Between two turns of one client, on average. */
static int64_t interval_of(const struct workload_shared *shared)
{
    return shared->plan.clients * SECOND / shared->plan.rate;
}

static void rest(struct workload_client *client)
{
    const struct workload_shared *shared = client->shared;
    int64_t interval_us = interval_of(shared);
    int64_t spent_us = stage_time_us(shared->stage) - client->turn.now;
    int64_t pause_us = random_between(&client->random, 0, 2 * interval_us) - spent_us;
    timer_start(client->timer, MAX(pause_us, client->has_failed ? RETRY_PAUSE : 0));
}

static bool sends_elsewhere(const struct resp_value *reply)
{
    return reply == NULL ||
           (reply->type == RESP_ERROR && slice_starts_with(reply->text, "READONLY"));
}

static void on_reply(void *context, const struct resp_value *reply, const struct error *error)
{
    (void)error;
    struct workload_client *client = context;
    struct workload_shared *shared = client->shared;
    shared->answered += reply != NULL;
    shared->refused += reply != NULL && reply->type == RESP_ERROR;
    shared->unanswered += reply == NULL;
    client->has_failed |= sends_elsewhere(reply);
    client->is_silent[client->node] = reply == NULL;
    if (--client->waiting == 0) {
        rest(client);
    }
    if (--shared->waiting == 0 && shared->is_ending) {
        shared->on_quiet(shared);
    }
}

static void learn(struct workload_client *client, const struct resp_value *reply)
{
    const struct move *move = client->turn.move;
    if (reply != NULL && reply->type == RESP_BULK) {
        struct buffer *kept =
            move->keeps_payload ? &generator_group(&client->turn)->payload : &client->seen;
        buffer_clear(kept);
        buffer_append(kept, reply->text);
    }
    if (move->holds_after == NULL) {
        return;
    }
    if (!client->holds_lease) {
        buffer_clear(&client->token);
        turn_append_value(&client->turn, &client->token);
    }
    client->holds_lease = reply != NULL && move->holds_after(reply);
}

static void on_last_reply(void *context, const struct resp_value *reply, const struct error *error)
{
    learn(context, reply);
    on_reply(context, reply, error);
}

static size_t choose_replica(struct workload_client *client)
{
    const struct stage *stage = client->shared->stage;
    size_t replicas[SCENARIO_MAX_NODES];
    size_t count = 0;
    for (size_t node = 0; node < stage->scenario->nodes.count; node++) {
        bool has_keys = client->router == NULL ||
                        stage->nodes[node].shard == stage->nodes[client->primary].shard;
        if (node != client->primary && stage->nodes[node].state != NODE_DOWN && has_keys) {
            replicas[count++] = node;
        }
    }
    return count == 0 ? client->primary : replicas[random_below(&client->random, count)];
}

/* With Sentinels, the news comes from one that both the clients and the new primary can reach. */
static bool can_hear_of_primary(const struct stage *stage)
{
    const struct scenario *scenario = stage->scenario;
    for (size_t member = scenario->nodes.count; member < scenario_member_count(scenario);
         member++) {
        if (stage->nodes[member].state == NODE_RUNNING &&
            !links_are_stalled(stage->links, member, PARTY_CLIENTS) &&
            !links_are_stalled(stage->links, member, stage->primary)) {
            return true;
        }
    }
    return scenario->sentinels.count == 0;
}

static size_t choose_node(struct workload_client *client)
{
    return client->turn.move->flags & MOVE_ON_REPLICA ? choose_replica(client) : client->primary;
}

static int64_t timeout_of(const struct move *move)
{
    return move->flags & MOVE_BLOCKS ? BLOCKED_TIMEOUT : REPLY_TIMEOUT;
}

static void aim_router(struct workload_client *client)
{
    struct buffer key = {0};
    turn_append_key(&client->turn, client->turn.target.number, &key);
    int slot = slot_of_key(buffer_slice(&key));
    buffer_free(&key);
    client->primary = router_owner(client->router, slot);
    client->node = choose_node(client);
    router_aim(client->router, slot, client->node, timeout_of(client->turn.move));
}

static void choose_connection(struct workload_client *client)
{
    struct stage *stage = client->shared->stage;
    if ((random_chance(&client->random, NEWS_CHANCE) || client->has_failed) &&
        can_hear_of_primary(stage)) {
        client->primary = stage->primary;
    }
    size_t node = client->node = choose_node(client);
    if (client->connections[node] == NULL) {
        client->connections[node] = connection_new(stage, node, client->turn.client, REPLY_TIMEOUT);
    }
    client->connection = client->connections[node];
    connection_set_timeout(client->connection, timeout_of(client->turn.move));
}

static void choose_move(struct workload_client *client)
{
    struct workload_shared *shared = client->shared;
    const struct repertoire *moves = client->holds_lease ? &shared->holder_moves : &shared->moves;
    struct turn *turn = &client->turn;
    turn->move = moves->tickets.items[random_below(&client->random, moves->tickets.count)];
    turn->now = stage_time_us(shared->stage);
    turn->serial++;
    turn->values = 0;
    turn->seen = buffer_slice(&client->seen);
    turn->token = buffer_slice(&client->token);
    if (turn->move->flags & MOVE_AIMED) {
        turn->target = key_pool_aim(&shared->pool, &client->random, turn->now);
    } else if (!(turn->move->flags & MOVE_SAME_KEY)) {
        turn->target = key_pool_draw(&shared->pool, &client->random);
    }
}

/* How long to wait, so as to arrive just before the target's deadline, on it, or before a sweep is
 * likely to have come. */
static int64_t draw_delay(struct workload_client *client)
{
    const struct turn *turn = &client->turn;
    int64_t left_us = key_pool_due(turn->pool, turn->target) - turn->now;
    if (!(turn->move->flags & MOVE_TIMED) || left_us <= 0 ||
        left_us > 2 * interval_of(client->shared)) {
        return 0;
    }
    int64_t latest_us = random_chance(&client->random, 0.5) ? 2 * MILLISECOND : 40 * MILLISECOND;
    return MAX(left_us + random_between(&client->random, -latest_us / 2, latest_us), 0);
}

static void send_command(struct workload_client *client, const struct slice *args, size_t count,
                         reply_handler *handler)
{
    client->waiting++;
    client->shared->waiting++;
    if (client->router != NULL) {
        router_send(client->router, args, count, handler, client);
    } else {
        connection_send(client->connection, args, count, handler, client);
    }
}

/* On every turn, as the connection may be a new one. */
static void send_select(struct workload_client *client)
{
    struct turn *turn = &client->turn;
    int databases = client->shared->pool.definition->databases;
    if ((databases > 1 || turn->generator != NULL) && client->router == NULL &&
        !server_lacks(stage_server(client->shared->stage, 0), LACK_COMMAND, "select")) {
        char text[NUMBER_TEXT_SIZE];
        turn->last.db = turn->generator != NULL ? generator_database(turn)
                                                : (int)(turn->target.number % databases);
        struct slice args[] = {SLICE("SELECT"), format_int64(text, turn->last.db)};
        send_command(client, args, COUNT_OF(args), on_reply);
    }
}

static void send_move(struct workload_client *client)
{
    struct turn_command *command = &client->shared->command;
    for (struct slice text = slice_of(client->turn.move->commands); text.length > 0;) {
        struct slice part = slice_trim(slice_take_until(&text, ';'));
        if (part.data[0] == '@') {
            generator_spell(&client->turn, part, command);
        } else {
            turn_spell(&client->turn, part, command);
        }
        send_command(client, command->args, command->count,
                     text.length == 0 ? on_last_reply : on_reply);
    }
}

static void send_wait(struct workload_client *client)
{
    int64_t replicas = client->shared->plan.wait;
    if (replicas > 0 && (client->turn.move->flags & MOVE_WRITES)) {
        char text[NUMBER_TEXT_SIZE];
        struct slice args[] = {SLICE("WAIT"), format_int64(text, replicas), SLICE(WAIT_TIMEOUT_MS)};
        send_command(client, args, COUNT_OF(args), on_reply);
    }
}

static void take_turn(void *context)
{
    struct workload_client *client = context;
    if (client->shared->is_ending) {
        return;
    }
    if (!client->is_put_off) {
        choose_move(client);
        int64_t delay_us = draw_delay(client);
        if (delay_us > 0) {
            client->is_put_off = true;
            timer_start(client->timer, delay_us);
            return;
        }
    }
    client->is_put_off = false;
    client->turn.now = stage_time_us(client->shared->stage);
    client->turn.last.number = client->turn.target.number;
    (client->router != NULL ? aim_router : choose_connection)(client);
    client->has_failed = false;
    /* Drawn commands tie keys together, so dozens left unanswered would have too many orders to
     * judge. Like a client library, it waits until a node that fell silent answers a greeting. */
    if (client->turn.generator != NULL && client->is_silent[client->node]) {
        send_command(client, &SLICE("PING"), 1, on_reply);
        return;
    }
    send_select(client);
    send_move(client);
    send_wait(client);
    key_pool_use(&client->shared->pool, client->turn.target);
}

struct workload_client *workload_client_start(struct workload_shared *shared, struct random random)
{
    struct workload_client *client = NEW(struct workload_client);
    client->shared = shared;
    client->random = random;
    client->timer = timer_new(shared->stage->host, take_turn, client);
    client->primary = shared->stage->primary;
    client->turn = (struct turn){
        .pool = &shared->pool,
        .random = &client->random,
        .generator = shared->generator,
        .epoch_us = shared->stage->history->epoch_us,
        .now = stage_time_us(shared->stage),
        .ttl_us = shared->plan.ttl_us,
        .client = stage_new_client(shared->stage),
    };
    if (scenario_is_cluster(shared->stage->scenario)) {
        client->router = router_new(shared->stage, client->turn.client);
    }
    rest(client);
    return client;
}

void workload_client_free(struct workload_client *client)
{
    for (size_t node = 0; node < SCENARIO_MAX_NODES; node++) {
        connection_free(client->connections[node]);
    }
    router_free(client->router);
    timer_free(client->timer);
    buffer_free(&client->seen);
    buffer_free(&client->token);
    free(client);
}
