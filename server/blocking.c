#include "server/blocking.h"

#include "base/contract.h"
#include "proto/encode.h"
#include "server/admission.h"
#include "server/dispatch.h"
#include "server/wait.h"

struct key_wait {
    struct wait wait;
    struct list keys;
    struct key_demand demand; /* its arguments lie in the next two */
    struct buffer request;
    struct request_parser parser;
};

struct changed_key {
    struct list_link in_changed;
    unsigned db;
    struct buffer name;
};

static struct key_wait *key_wait_of(struct wait *wait)
{
    return CONTAINER_OF(wait, struct key_wait, wait);
}

static void time_out(struct wait *wait, struct call *call)
{
    (void)wait;
    reply_null_array(call);
}

static void forget_request(struct key_wait *waiter)
{
    request_parser_reset(&waiter->parser);
    buffer_free(&waiter->request);
}

static void release(struct wait *wait)
{
    struct key_wait *waiter = key_wait_of(wait);
    registry_remove_all(&waiter->keys);
    forget_request(waiter);
    free(waiter);
}

static const struct wait_ops ops = {.time_out = time_out, .release = release};

void blocking_await_demand(struct call *call, const struct key_demand *demand, int64_t timeout_ms)
{
    if (!call->may_wait) {
        reply_null_array(call);
        return;
    }
    struct key_wait *waiter = NEW(struct key_wait);
    struct request copy;
    struct error error;
    waiter->parser = REQUEST_PARSER_UNLIMITED;
    resp_append_command(&waiter->request, demand->args, demand->count);
    REQUIRE(request_parse(&waiter->parser, buffer_slice(&waiter->request), &copy, &error) ==
            PARSE_DONE);
    waiter->demand = *demand;
    waiter->demand.args = copy.args;
    for (size_t i = 0; i < demand->key_count; i++) {
        registry_add(&call->node->blocking.keys, demand->args[demand->first_key + i], call->client,
                     call->access->db, &waiter->keys);
    }
    wait_begin(call, &waiter->wait, &ops, timeout_ms);
}

static bool is_filled(const struct key_demand *demand, size_t key_at, const struct entry *entry)
{
    (void)key_at;
    return entry != NULL && entry_type(entry) == demand->type;
}

void blocking_await(struct call *call, size_t first, size_t count, enum value_type type,
                    int64_t timeout_ms)
{
    const struct key_demand demand = {call->args, call->count, first, count, type, is_filled};
    blocking_await_demand(call, &demand, timeout_ms);
}

void blocking_key_changed(struct node *node, unsigned db, struct slice key)
{
    if (registry_find(&node->blocking.keys, key) != NULL) {
        struct changed_key *changed = NEW(struct changed_key);
        changed->db = db;
        buffer_append(&changed->name, key);
        list_append(&node->blocking.changed, &changed->in_changed);
    }
}

void blocking_database_changed(struct node *node, unsigned db)
{
    LIST_EACH(wait, &node->clients.waits, struct wait, in_waits) {
        if (wait->ops != &ops || wait->client->db != db) {
            continue;
        }
        LIST_EACH(interest, &key_wait_of(wait)->keys, struct interest, in_owner) {
            blocking_key_changed(node, db, topic_name(interest->topic));
        }
    }
}

static bool can_go_on(const struct key_wait *waiter, struct slice key, const struct entry *entry)
{
    const struct key_demand *demand = &waiter->demand;
    for (size_t at = demand->first_key; at < demand->first_key + demand->key_count; at++) {
        if (slice_equal(demand->args[at], key) && demand->is_met(demand, at, entry)) {
            return true;
        }
    }
    return false;
}

static struct key_wait *first_servable(struct node *node, const struct changed_key *changed)
{
    struct slice key = buffer_slice(&changed->name);
    const struct topic *topic = registry_find(&node->blocking.keys, key);
    const struct entry *entry = table_find(&node->dataset->databases[changed->db]->keys, key);
    if (topic == NULL) {
        return NULL;
    }
    LIST_EACH(interest, &topic->interests, struct interest, in_topic) {
        struct key_wait *waiter = key_wait_of(interest->client->wait);
        if (interest->db == changed->db && can_go_on(waiter, key, entry)) {
            return waiter;
        }
    }
    return NULL;
}

/* False if the key has expired since it changed, so that the client waits on. */
static bool try_again(struct key_wait *waiter, struct slice key)
{
    struct client *client = waiter->wait.client;
    const struct request request = {.args = waiter->demand.args,
                                    .count = waiter->demand.count,
                                    .raw = buffer_slice(&waiter->request)};
    struct call call;
    REQUIRE(dispatch_prepare(&call, client, &request));

    if ((call.command->flags & COMMAND_WRITE) &&
        !policy_allows_writes(node_client_policy(call.node))) {
        wait_fail(&waiter->wait, READ_ONLY_REFUSAL);
        return true;
    }
    struct access *access = dispatch_begin_unit(client);
    bool is_served = can_go_on(waiter, key, keyspace_peek(access, key));
    if (is_served) {
        /* Its arguments must outlast the wait, which ends if the client is closed meanwhile. */
        struct key_wait kept = *waiter;
        waiter->request = (struct buffer){0};
        waiter->parser = (struct request_parser){0};
        dispatch_run(&call);
        forget_request(&kept);
    }
    dispatch_end_unit(client);
    if (is_served && client->wait != NULL) {
        wait_finish(client->wait);
    }
    return is_served;
}

static void forget(struct blocking *blocking, struct changed_key *changed)
{
    list_remove(&blocking->changed, &changed->in_changed);
    buffer_free(&changed->name);
    free(changed);
}

void blocking_serve(struct node *node)
{
    struct blocking *blocking = &node->blocking;
    while (blocking->changed.first != NULL && !node_is_busy(node) && !pause_is_on(&node->pause)) {
        struct changed_key *changed =
            LIST_ITEM(blocking->changed.first, struct changed_key, in_changed);
        struct key_wait *waiter = first_servable(node, changed);
        if (waiter == NULL || !try_again(waiter, buffer_slice(&changed->name))) {
            forget(blocking, changed);
        }
    }
}

void blocking_stop(struct blocking *blocking)
{
    LIST_EACH(changed, &blocking->changed, struct changed_key, in_changed) {
        forget(blocking, changed);
    }
    registry_free(&blocking->keys);
}
