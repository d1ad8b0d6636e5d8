#include "server/notify.h"

#include "server/node.h"

static void publish(const struct access *access, const char *family, struct slice subject,
                    struct slice message)
{
    struct buffer channel = {0};
    buffer_printf(&channel, "__%s@%u__:", family, access->db);
    buffer_append(&channel, subject);
    pubsub_publish(access->context, buffer_slice(&channel), message);
    buffer_free(&channel);
}

void notify(const struct access *access, enum event_class class, const char *event,
            struct slice key)
{
    const struct node *node = access->context;
    unsigned wanted = node->config->notified_events;
    if (!(wanted & class) || node_is_loading(node)) {
        return;
    }
    if (wanted & EVENT_ON_KEY_CHANNEL) {
        publish(access, "keyspace", key, slice_of(event));
    }
    if (wanted & EVENT_ON_EVENT_CHANNEL) {
        publish(access, "keyevent", slice_of(event), key);
    }
}
