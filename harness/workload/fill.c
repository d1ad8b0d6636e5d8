/* The bulk loader. Its commands stay out of the history, which is told of the prefix instead. */
#include <inttypes.h>

#include "base/number.h"
#include "base/random.h"
#include "harness/model/slot.h"
#include "harness/wire/connection.h"
#include "harness/wire/router.h"
#include "harness/workload/activity.h"

#define REPLY_TIMEOUT (30 * SECOND)

enum {
    DEFAULT_VALUE_SIZE = 16,
    MOST_COMMANDS = 4096, /* awaiting replies */
    MOST_BYTES = 4 * MIB, /* of values, likewise */
    MOST_FIELDS = 128,    /* in one HSET */
};

struct fill {
    struct activity activity;
    struct stage *stage;
    size_t event;
    struct fill_plan plan;
    struct connection *connection;
    struct router *router; /* instead, in a Cluster */
    struct timer *end;
    struct random random;
    struct buffer key; /* the prefix, then a number */
    size_t prefix_length;
    struct buffer value;
    size_t fields_at_once;
    size_t window; /* how many commands may await replies */

    int64_t keys_sent;
    int64_t fields_sent; /* of the next key */
    size_t waiting;
    int64_t out_of_memory; /* commands that were refused for that reason */
    bool has_failed;
    struct error error;
};

static reply_handler on_reply;

static void send_command(struct fill *fill, const struct slice *args, size_t count)
{
    fill->waiting++;
    if (fill->router == NULL) {
        connection_send(fill->connection, args, count, on_reply, fill);
        return;
    }
    int slot = slot_of_key(args[1]);
    router_aim(fill->router, slot, router_owner(fill->router, slot), REPLY_TIMEOUT);
    router_send(fill->router, args, count, on_reply, fill);
}

static struct slice next_key(struct fill *fill)
{
    char text[NUMBER_TEXT_SIZE];
    buffer_truncate(&fill->key, fill->prefix_length);
    buffer_append(&fill->key, format_int64(text, fill->keys_sent));
    return buffer_slice(&fill->key);
}

static struct slice draw_ttl(struct fill *fill, char *text)
{
    double spread = (double)fill->plan.jitter_ppm / (double)MILLION;
    double factor = 1 + spread * (2 * random_fraction(&fill->random) - 1);
    int64_t ttl_ms = (int64_t)((double)fill->plan.ttl_us * factor) / MILLISECOND;
    return format_int64(text, MAX(ttl_ms, 1));
}

static void send_string(struct fill *fill)
{
    char text[NUMBER_TEXT_SIZE];
    struct slice args[] = {SLICE("SET"), next_key(fill), buffer_slice(&fill->value), SLICE("PX"),
                           draw_ttl(fill, text)};
    send_command(fill, args, fill->plan.ttl_us > 0 ? 5 : 3);
    fill->keys_sent++;
}

static void send_fields(struct fill *fill)
{
    char names[MOST_FIELDS][NUMBER_TEXT_SIZE];
    struct slice args[2 + 2 * MOST_FIELDS];
    size_t count = 0;
    args[count++] = SLICE("HSET");
    args[count++] = next_key(fill);
    for (size_t i = 0; i < fill->fields_at_once && fill->fields_sent < fill->plan.fields; i++) {
        args[count++] = format_int64(names[i], fill->fields_sent++);
        args[count++] = buffer_slice(&fill->value);
    }
    send_command(fill, args, count);
}

/* The TTL comes last, or a large hash could expire half built. */
static void finish_hash(struct fill *fill)
{
    if (fill->plan.ttl_us > 0) {
        char text[NUMBER_TEXT_SIZE];
        struct slice args[] = {SLICE("PEXPIRE"), next_key(fill), draw_ttl(fill, text)};
        send_command(fill, args, COUNT_OF(args));
    }
    fill->keys_sent++;
    fill->fields_sent = 0;
}

static void send_more(struct fill *fill)
{
    while (fill->waiting < fill->window && fill->keys_sent < fill->plan.keys) {
        if (fill->plan.fields == 0) {
            send_string(fill);
        } else if (fill->fields_sent < fill->plan.fields) {
            send_fields(fill);
        } else if (fill->router != NULL && fill->plan.ttl_us > 0 && fill->waiting > 0) {
            /* A redirection could let the TTL overtake the fields. */
            return;
        } else {
            finish_hash(fill);
        }
    }
}

/* Filling a node until it refuses is an experiment in itself, so that is no failure. */
static bool take_reply(struct fill *fill, const struct resp_value *reply, struct error *error)
{
    if (reply->type != RESP_ERROR) {
        return true;
    }
    if (slice_starts_with(reply->text, "OOM")) {
        fill->out_of_memory++;
        return true;
    }
    return error_set(error, "the node refused a write: %.*s", SLICE_ARGS(reply->text));
}

static void on_reply(void *context, const struct resp_value *reply, const struct error *error)
{
    struct fill *fill = context;
    fill->waiting--;
    if (!fill->has_failed && reply == NULL) {
        fill->error = *error;
    }
    fill->has_failed = fill->has_failed || reply == NULL || !take_reply(fill, reply, &fill->error);
    if (!fill->has_failed && fill->waiting <= fill->window / 2) {
        send_more(fill);
    }
    if (fill->waiting == 0) {
        timer_start(fill->end, 0);
    }
}

/* One that failed may still have writes on their way. */
static void record_size(const struct fill *fill)
{
    struct history_event *event = &fill->stage->history->events.items[fill->event];
    double longest = 1 + (double)fill->plan.jitter_ppm / (double)MILLION;
    event->end = stage_time_us(fill->stage);
    event->keys = fill->keys_sent;
    if (fill->plan.ttl_us > 0 && fill->out_of_memory == 0) {
        event->ttl_us = (int64_t)((double)fill->plan.ttl_us * longest) + MILLISECOND;
    }
}

static void on_end(void *context)
{
    struct fill *fill = context;
    if (!fill->has_failed) {
        record_size(fill);
    }
    fill->activity.on_done(&fill->activity, fill->has_failed ? &fill->error : NULL);
}

static void describe(struct activity *activity, struct buffer *out)
{
    const struct fill *fill = CONTAINER_OF(activity, struct fill, activity);
    buffer_printf(out, "%" PRId64 " %s", fill->keys_sent, fill->keys_sent == 1 ? "key" : "keys");
    if (fill->fields_sent > 0) {
        buffer_printf(out, " and %" PRId64 " fields", fill->fields_sent);
    }
    if (fill->out_of_memory > 0) {
        buffer_printf(out, ", %" PRId64 " writes refused for want of memory", fill->out_of_memory);
    }
}

static void free_fill(struct activity *activity)
{
    struct fill *fill = CONTAINER_OF(activity, struct fill, activity);
    connection_free(fill->connection);
    router_free(fill->router);
    timer_free(fill->end);
    buffer_free(&fill->key);
    buffer_free(&fill->value);
    free(fill);
}

static void size_up(struct fill *fill)
{
    size_t size = fill->plan.size > 0 ? (size_t)fill->plan.size : DEFAULT_VALUE_SIZE;
    memset(buffer_reserve(&fill->value, size), 'x', size);
    buffer_commit(&fill->value, size);
    size_t values = MAX(MOST_BYTES / size, 1);
    fill->fields_at_once = MIN(MIN(values, MOST_FIELDS), (size_t)MAX(fill->plan.fields, 1));
    fill->window = MIN(values / fill->fields_at_once, MOST_COMMANDS);
}

static void record_prefix(struct stage *stage, struct fill *fill)
{
    int64_t now = stage_time_us(stage);
    struct history_event event = {.kind = EVENT_UNRECORDED,
                                  .node = fill->router != NULL ? NO_NODE : (int)fill->plan.at,
                                  .start = now,
                                  .end = now,
                                  .text = buffer_slice(&fill->key)};
    fill->stage = stage;
    fill->event = history_add_event(stage->history, &event);
}

struct activity *fill_start(struct stage *stage, const struct fill_plan *plan, size_t ordinal)
{
    struct fill *fill = NEW(struct fill);
    fill->activity = (struct activity){.describe = describe, .free = free_fill};
    fill->plan = *plan;
    fill->plan.keys = MAX(plan->keys, 1);
    if (scenario_is_cluster(stage->scenario)) {
        fill->router = router_new(stage, UNRECORDED);
    } else {
        fill->connection = connection_new(stage, plan->at, UNRECORDED, REPLY_TIMEOUT);
    }
    fill->end = timer_new(stage->host, on_end, fill);
    fill->random = random_stream(stage->seed + ordinal, "fill");
    buffer_append_text(&fill->key, plan->prefix != NULL ? plan->prefix : "key:");
    fill->prefix_length = fill->key.length;
    size_up(fill);
    record_prefix(stage, fill);
    send_more(fill);
    return &fill->activity;
}
