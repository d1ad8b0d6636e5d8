#include "server/blocking.h"

#include "base/contract.h"
#include "proto/encode.h"
#include "server/dispatch.h"
#include "server/wait.h"

struct key_wait {
    struct wait wait;
    enum value_type type;
    struct list keys;
    struct buffer request;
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

static void release(struct wait *wait)
{
    struct key_wait *waiter = key_wait_of(wait);
    registry_remove_all(&waiter->keys);
    buffer_free(&waiter->request);
    free(waiter);
}

static const struct wait_ops ops = {.time_out = time_out, .release = release};

void blocking_await(struct call *call, size_t first, size_t count, enum value_type type,
                    int64_t timeout_ms)
{
    if (!call->may_wait) {
        reply_null_array(call);
        return;
    }
    struct key_wait *waiter = NEW(struct key_wait);
    waiter->type = type;
    resp_append_command(&waiter->request, call->args, call->count);
    for (size_t i = first; i < first + count; i++) {
        registry_add(&call->node->blocking.keys, call->args[i], call->client, call->access->db,
                     &waiter->keys);
    }
    wait_begin(call, &waiter->wait, &ops, timeout_ms);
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

static struct key_wait *first_servable(struct node *node, const struct changed_key *changed)
{
    struct slice key = buffer_slice(&changed->name);
    const struct topic *topic = registry_find(&node->blocking.keys, key);
    const struct entry *entry = table_find(&node->dataset->databases[changed->db]->keys, key);
    if (topic == NULL || entry == NULL) {
        return NULL;
    }
    LIST_EACH(interest, &topic->interests, struct interest, in_topic) {
        struct key_wait *waiter = key_wait_of(interest->client->wait);
        if (interest->db == changed->db && waiter->type == entry_type(entry)) {
            return waiter;
        }
    }
    return NULL;
}

/* The key may have expired since it changed. Then it is reaped, and the client waits on. */
static void try_again(struct key_wait *waiter, struct slice key)
{
    struct client *client = waiter->wait.client;
    struct request_parser parser = REQUEST_PARSER_UNLIMITED;
    struct request request;
    struct error error;
    struct call call;
    bool is_valid =
        request_parse(&parser, buffer_slice(&waiter->request), &request, &error) == PARSE_DONE &&
        dispatch_prepare(&call, client, &request);
    REQUIRE(is_valid);

    struct access *access = dispatch_begin_unit(client);
    bool is_served = keyspace_peek(access, key) != NULL;
    if (is_served) {
        dispatch_run(&call);
    }
    dispatch_end_unit(client);
    request_parser_reset(&parser);
    if (is_served && client->wait != NULL) {
        wait_finish(client->wait);
    }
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
    while (blocking->changed.first != NULL && node_may_write(node)) {
        struct changed_key *changed =
            LIST_ITEM(blocking->changed.first, struct changed_key, in_changed);
        struct key_wait *waiter = first_servable(node, changed);
        if (waiter != NULL) {
            try_again(waiter, buffer_slice(&changed->name));
        } else {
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
