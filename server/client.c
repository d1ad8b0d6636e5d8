#include "server/client.h"

#include <inttypes.h>

#include "base/machine.h"
#include "server/script/busy.h"
#include "server/wait.h"
#include "server/watch.h"

#define KEPT_OUTPUT_CAPACITY (64 * KIB)

#define ENDS (MAY_ENTER(CLIENT_DRAINING) | MAY_ENTER(CLIENT_CLOSED))

static const struct machine_state states[] = {
    [CLIENT_READY] = {"ready", MAY_ENTER(CLIENT_WAITING) | MAY_ENTER(CLIENT_POSTPONED) | ENDS},
    [CLIENT_WAITING] = {"waiting", MAY_ENTER(CLIENT_READY) | ENDS},
    [CLIENT_POSTPONED] = {"postponed", MAY_ENTER(CLIENT_READY) | ENDS},
    [CLIENT_DRAINING] = {"draining", MAY_ENTER(CLIENT_CLOSED)},
    [CLIENT_CLOSED] = {"closed", 0},
};

static void enlist(struct list *list, struct list_link *link)
{
    if (!list_holds(list, link)) {
        list_append(list, link);
    }
}

void client_enter(struct client *client, enum client_state state)
{
    struct clients *clients = &client->node->clients;
    client->state = machine_move(states, client->state, state);
    if (state == CLIENT_READY) {
        enlist(&clients->to_resume, &client->in_to_resume);
    }
    enlist(&clients->to_flush, &client->in_to_flush);
}

struct client *client_new_internal(struct node *node)
{
    struct client *client = NEW(struct client);
    client->node = node;
    client_reset(client);
    client->parser = REQUEST_PARSER_DEFAULTS;
    client->connected = client->last_active = host_now(node->host);
    return client;
}

void client_discard_transaction(struct client *client)
{
    buffer_free(&client->transaction.queue);
    client->transaction = (struct transaction){0};
    watch_forget_all(client);
}

void client_reset(struct client *client)
{
    client_discard_transaction(client);
    tracking_end(client);
    free(client->name);
    client->name = NULL;
    client->db = 0;
    client->protocol = 2;
    client->reply_mode = REPLY_ON;
    client->leaves_no_trace = false;
    client->is_authenticated = client->node->config->password[0] == '\0';
    list_remove(&client->node->clients.monitors, &client->in_monitors);
    for (size_t kind = 0; kind < SUBSCRIPTION_KIND_COUNT; kind++) {
        registry_remove_all(&client->subscriptions[kind]);
    }
}

void client_free(struct client *client)
{
    struct clients *clients = &client->node->clients;
    wait_abandon(client);
    client_reset(client);
    tracking_lose_listener(client);
    list_remove(&clients->all, &client->in_all);
    list_remove(&clients->to_flush, &client->in_to_flush);
    list_remove(&clients->to_resume, &client->in_to_resume);
    socket_close(client->socket);
    buffer_free(&client->input);
    buffer_free(&client->output);
    buffer_free(&client->held_pushes);
    request_parser_reset(&client->parser);
    free(client->library_name);
    free(client->library_version);
    free(client->profile);
    free(client);
}

void client_close(struct client *client)
{
    if (client->state != CLIENT_CLOSED) {
        wait_abandon(client);
        client_enter(client, CLIENT_CLOSED);
    }
}

void client_close_after_reply(struct client *client)
{
    if (client->state < CLIENT_DRAINING) {
        wait_abandon(client);
        client_enter(client, CLIENT_DRAINING);
    }
}

struct socket *client_detach(struct client *client)
{
    struct socket *socket = client->socket;
    client_close(client);
    client->socket = NULL;
    return socket;
}

enum client_class client_class(const struct client *client)
{
    return client_is_subscribed(client) ? CLIENT_CLASS_PUBSUB : CLIENT_CLASS_NORMAL;
}

size_t client_footprint(const struct client *client)
{
    return sizeof *client + buffer_capacity(&client->input) + buffer_capacity(&client->output) +
           buffer_capacity(&client->transaction.queue);
}

void client_append_address(struct buffer *out, const struct client *client)
{
    const struct node *node = client->node;
    if (client->socket != NULL) {
        struct address peer = socket_peer(client->socket);
        address_append(out, &peer);
    } else if (client == node->stream_client && node_is_replica(node)) {
        address_append(out, &node->upstream->primary);
    } else {
        buffer_append_text(out, "lua");
    }
}

static bool client_is_local(const struct client *client)
{
    if (client->socket == NULL) {
        return false;
    }
    struct address peer = socket_peer(client->socket);
    return slice_starts_with(slice_of(peer.host), "127.") || strcmp(peer.host, "::1") == 0;
}

bool client_is_permitted(const struct client *client, enum permission permission)
{
    return permission == PERMISSION_YES ||
           (permission == PERMISSION_LOCAL && client_is_local(client));
}

bool client_is_backed_up(const struct client *client)
{
    const struct config *config = client->node->config;
    return client->output.length > (size_t)config->max_bulk_bytes &&
           config->output_limits[client_class(client)].hard_bytes == 0;
}

/* A monitor's output comes from others, so holding its own commands back would not help. */
static bool has_too_much_output(struct client *client)
{
    struct node *node = client->node;
    size_t length = client->output.length + client->held_pushes.length;
    return output_limit_exceeded(&node->config->output_limits[client_class(client)],
                                 &client->output_watch, (int64_t)length, node->host) ||
           (client_is_backed_up(client) &&
            list_holds(&node->clients.monitors, &client->in_monitors));
}

static void enforce_output_limit(struct client *client)
{
    struct node *node = client->node;
    if (client->state != CLIENT_CLOSED && has_too_much_output(client)) {
        node->stats.output_overflows++;
        log_warning(&node->log, "Closing client %" PRIu64 ": it overran client-output-buffer-limit",
                    client->id);
        client_close(client);
    }
}

void client_wrote(struct client *client)
{
    enlist(&client->node->clients.to_flush, &client->in_to_flush);
    enforce_output_limit(client);
}

struct buffer *client_push_output(struct client *client)
{
    return client == client->node->clients.running ? &client->held_pushes : &client->output;
}

/* The write stands in memory, so this is no refusal: its outcome is unknown. */
static void withdraw_unstored_replies(struct client *client)
{
    const struct aof *aof = &client->node->persistence.aof;
    if (client->unstored.count > 0 && !aof_has_stored(aof, client->aof_position)) {
        buffer_truncate(&client->output, client->unstored.start);
        buffer_printf(&client->output, "-%s. This write may yet be lost or kept\r\n", aof->refusal);
        if (client->unstored.count > 1) {
            client_close_after_reply(client);
        }
    }
    client->unstored.count = 0;
}

static void flush(struct client *client)
{
    struct error error;
    if (busy_holds_client(client->node, client)) {
        socket_watch(client->socket, 0);
        return;
    }
    withdraw_unstored_replies(client);
    size_t before = client->output.length;
    if (client->state == CLIENT_CLOSED || !socket_send(client->socket, &client->output, &error)) {
        client_free(client);
        return;
    }
    client->node->stats.bytes_sent += before - client->output.length;
    bool is_draining = client->state == CLIENT_DRAINING;
    if (is_draining && client->output.length == 0) {
        client_free(client);
        return;
    }
    if (client->state == CLIENT_POSTPONED && before > 0 && client->output.length == 0) {
        client_enter(client, CLIENT_READY);
    }
    buffer_shrink(&client->output, KEPT_OUTPUT_CAPACITY);
    socket_watch(client->socket, (is_draining ? 0U : SOCKET_READABLE) |
                                     (client->output.length > 0 ? SOCKET_WRITABLE : 0U));
}

void clients_flush(struct node *node)
{
    struct clients *clients = &node->clients;
    LIST_EACH(client, &clients->to_flush, struct client, in_to_flush) {
        list_remove(&clients->to_flush, &client->in_to_flush);
        flush(client);
    }
    if (clients->to_resume.count > 0) {
        node_request_turn(node);
    }
}

void clients_resume(struct node *node)
{
    struct list *to_resume = &node->clients.to_resume;
    while (to_resume->first != NULL) {
        struct client *client = LIST_ITEM(to_resume->first, struct client, in_to_resume);
        list_remove(to_resume, &client->in_to_resume);
        client->last_active = host_now(node->host);
        client_run_input(client);
    }
}

void clients_retry_postponed(struct node *node)
{
    LIST_EACH(client, &node->clients.all, struct client, in_all) {
        if (client->state == CLIENT_POSTPONED) {
            client_enter(client, CLIENT_READY);
        }
    }
}

static void on_ready(void *context, unsigned events)
{
    struct client *client = context;
    enlist(&client->node->clients.to_flush, &client->in_to_flush);
    if ((events & SOCKET_READABLE) && client->state < CLIENT_DRAINING) {
        client_read(client);
    }
}

void clients_accept(struct node *node, struct socket *socket)
{
    struct clients *clients = &node->clients;
    bool is_full = clients->all.count + node->feed.links.count >= (size_t)node->config->max_clients;
    struct client *client = client_new_internal(node);
    client->socket = socket;
    client->id = ++clients->last_id;
    list_append(&clients->all, &client->in_all);
    socket->on_ready = on_ready;
    socket->context = client;
    socket_watch(socket, SOCKET_READABLE);
    if (is_full) {
        node->stats.rejected_connections++;
        buffer_append(&client->output, SLICE("-ERR max number of clients reached\r\n"));
        client_close_after_reply(client);
    } else if (node->config->is_protected && client->is_authenticated && !client_is_local(client)) {
        node->stats.rejected_connections++;
        buffer_append(&client->output,
                      SLICE("-DENIED Redis is running in protected mode: with no password, it only "
                            "accepts connections from loopback. Set requirepass, or turn "
                            "protected-mode off.\r\n"));
        client_close_after_reply(client);
    } else {
        node->stats.connections++;
    }
}

void clients_close_all(struct node *node)
{
    LIST_EACH(client, &node->clients.all, struct client, in_all) {
        client_close_after_reply(client);
    }
}

static void run_checks(void *context)
{
    struct node *node = context;
    int64_t timeout_seconds = node->config->idle_timeout_seconds;
    struct mono_time now = host_now(node->host);
    LIST_EACH(client, &node->clients.all, struct client, in_all) {
        bool is_idle = client->state == CLIENT_READY &&
                       client_class(client) == CLIENT_CLASS_NORMAL &&
                       !list_holds(&node->clients.monitors, &client->in_monitors);
        if (timeout_seconds > 0 && is_idle &&
            mono_elapsed(client->last_active, now) / SECOND > timeout_seconds) {
            client_close(client);
        }
        enforce_output_limit(client);
    }
    timer_start(node->clients.checks, SECOND);
}

void clients_start(struct node *node)
{
    node->clients.checks = timer_new(node->host, run_checks, node);
    timer_start(node->clients.checks, SECOND);
}

void clients_stop(struct node *node)
{
    LIST_EACH(client, &node->clients.all, struct client, in_all) {
        client_free(client);
    }
    timer_free(node->clients.checks);
}
