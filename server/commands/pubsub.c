/* Publishing and subscribing. */
#include "base/glob.h"
#include "server/commands/groups.h"

/* `name` is NULL when there was nothing to unsubscribe from. */
static void confirm(struct call *call, const struct slice *name, size_t subscriptions)
{
    reply_push(call, 3);
    reply_text(call, call->command->name);
    if (name == NULL) {
        reply_null(call);
    } else {
        reply_bulk(call, *name);
    }
    reply_integer(call, (int64_t)subscriptions);
}

static enum subscription_kind kind_of(const struct call *call)
{
    struct slice name = slice_of(call->command->name);
    if (slice_is_among(name, "ssubscribe sunsubscribe pubsub|shardchannels pubsub|shardnumsub")) {
        return SUBSCRIPTION_SHARD;
    }
    return slice_is_among(name, "psubscribe punsubscribe") ? SUBSCRIPTION_PATTERN
                                                           : SUBSCRIPTION_CHANNEL;
}

/* Shard channels are counted apart. */
static size_t subscription_count(const struct call *call)
{
    const struct list *lists = call->client->subscriptions;
    return kind_of(call) == SUBSCRIPTION_SHARD
               ? lists[SUBSCRIPTION_SHARD].count
               : lists[SUBSCRIPTION_CHANNEL].count + lists[SUBSCRIPTION_PATTERN].count;
}

static void command_subscribe(struct call *call)
{
    struct client *client = call->client;
    enum subscription_kind kind = kind_of(call);
    for (size_t i = 1; i < call->count; i++) {
        registry_add(&call->node->subscriptions[kind], call->args[i], client, 0,
                     &client->subscriptions[kind]);
        confirm(call, &call->args[i], subscription_count(call));
    }
}

static void unsubscribe_from_all(struct call *call, struct list *subscriptions)
{
    if (subscriptions->count == 0) {
        confirm(call, NULL, subscription_count(call));
    }
    LIST_EACH(interest, subscriptions, struct interest, in_owner) {
        struct slice name = topic_name(interest->topic);
        confirm(call, &name, subscription_count(call) - 1);
        registry_remove(interest, subscriptions);
    }
}

static void command_unsubscribe(struct call *call)
{
    struct client *client = call->client;
    enum subscription_kind kind = kind_of(call);
    if (call->count == 1) {
        unsubscribe_from_all(call, &client->subscriptions[kind]);
    }
    for (size_t i = 1; i < call->count; i++) {
        struct interest *interest =
            registry_find_interest(&call->node->subscriptions[kind], call->args[i], client, 0);
        if (interest != NULL) {
            registry_remove(interest, &client->subscriptions[kind]);
        }
        confirm(call, &call->args[i], subscription_count(call));
    }
}

static void command_publish(struct call *call)
{
    size_t (*publish)(struct node *, struct slice, struct slice) =
        slice_is(call->args[0], "spublish") ? pubsub_publish_to_shard : pubsub_publish;
    reply_integer(call, (int64_t)publish(call->node, call->args[1], call->args[2]));
    effect_verbatim(call);
    call->node->unit.message_count++;
}

static void command_pubsub_channels(struct call *call)
{
    if (call->count > 3) {
        reply_wrong_arity(call);
        return;
    }
    size_t mark = reply_mark(call);
    size_t count = 0;
    struct table_walk walk = {.table = &call->node->subscriptions[kind_of(call)].names};
    for (const struct topic *topic; (topic = registry_walk_next(&walk)) != NULL;) {
        if (call->count == 2 || glob_match(call->args[2], topic_name(topic))) {
            reply_bulk(call, topic_name(topic));
            count++;
        }
    }
    reply_insert_header(call, mark, reply_array, count);
}

static void command_pubsub_numsub(struct call *call)
{
    reply_array(call, 2 * (call->count - 2));
    for (size_t i = 2; i < call->count; i++) {
        const struct topic *topic =
            registry_find(&call->node->subscriptions[kind_of(call)], call->args[i]);
        reply_bulk(call, call->args[i]);
        reply_integer(call, topic == NULL ? 0 : (int64_t)topic->interests.count);
    }
}

static void command_pubsub_numpat(struct call *call)
{
    reply_integer(call, (int64_t)call->node->subscriptions[SUBSCRIPTION_PATTERN].names.count);
}

enum {
    MESSAGING = COMMAND_PUBSUB | COMMAND_ANY_STATE,
    SUBSCRIBES = MESSAGING | COMMAND_NO_SCRIPT | COMMAND_WHILE_SUBSCRIBED,
};

static const struct command rows[] = {
    {"subscribe", command_subscribe, -2, SUBSCRIBES, NO_KEYS, "channel [channel ...]",
     "Listens to channels"},
    {"psubscribe", command_subscribe, -2, SUBSCRIBES, NO_KEYS, "pattern [pattern ...]",
     "Listens to the channels that match"},
    {"unsubscribe", command_unsubscribe, -1, SUBSCRIBES, NO_KEYS, "[channel ...]",
     "Stops listening to channels"},
    {"punsubscribe", command_unsubscribe, -1, SUBSCRIBES, NO_KEYS, "[pattern ...]",
     "Stops listening to patterns"},
    {"publish", command_publish, 3, MESSAGING | COMMAND_FAST | COMMAND_MAY_REPLICATE, NO_KEYS,
     "channel message", "Sends a message, here and on replicas"},
    {"ssubscribe", command_subscribe, -2, SUBSCRIBES, NO_KEYS, "channel [channel ...]",
     "Listens to shard channels"},
    {"sunsubscribe", command_unsubscribe, -1, SUBSCRIBES, NO_KEYS, "[channel ...]",
     "Stops listening to shard channels"},
    {"spublish", command_publish, 3, MESSAGING | COMMAND_FAST | COMMAND_MAY_REPLICATE, NO_KEYS,
     "channel message", "PUBLISH on a shard channel"},
    CONTAINER_ROWS("pubsub"),
    {"pubsub|channels", command_pubsub_channels, -2, MESSAGING, NO_KEYS, "[pattern]",
     "Lists the channels that have subscribers"},
    {"pubsub|numsub", command_pubsub_numsub, -2, MESSAGING, NO_KEYS, "[channel ...]",
     "Counts each channel's subscribers"},
    {"pubsub|shardchannels", command_pubsub_channels, -2, MESSAGING, NO_KEYS, "[pattern]",
     "Lists the shard channels that have subscribers"},
    {"pubsub|shardnumsub", command_pubsub_numsub, -2, MESSAGING, NO_KEYS, "[channel ...]",
     "Counts each shard channel's subscribers"},
    {"pubsub|numpat", command_pubsub_numpat, 2, MESSAGING, NO_KEYS, "", "Counts the patterns"},
};

const struct command_group pubsub_commands = COMMAND_GROUP("Messages", rows);
