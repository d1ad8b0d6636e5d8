#include "harness/driver/info.h"

#include <string.h>

#include "base/number.h"
#include "base/suggest.h"

static const struct {
    struct slice name;
    size_t offset;
} counters[] = {
#define COUNTER(name, member)                                                                      \
    {                                                                                              \
        {name, sizeof(name) - 1}, offsetof(struct history_sample, member)                          \
    }
    COUNTER("master_link_down_since_seconds", link_down_seconds),
    COUNTER("used_memory", memory),
    COUNTER("used_memory_peak", memory_peak),
    COUNTER("expired_keys", expired_keys),
    COUNTER("evicted_keys", evicted_keys),
    COUNTER("expired_held_keys", expired_held),
#undef COUNTER
};

/* Takes the next "name:value" line. */
static bool take_field(struct slice *text, struct slice *name, struct slice *value)
{
    while (text->length > 0) {
        *value = slice_trim(slice_take_until(text, '\n'));
        if (value->length > 0 && *value->data != '#') {
            *name = slice_take_until(value, ':');
            return true;
        }
    }
    return false;
}

/* Finds `name` in "keys=1,expires=0". */
static bool find_part(struct slice parts, const char *name, struct slice *value)
{
    while (parts.length > 0) {
        *value = slice_take_until(&parts, ',');
        if (slice_is(slice_take_until(value, '='), name)) {
            return true;
        }
    }
    return false;
}

static int64_t number_or(struct slice text, int64_t otherwise)
{
    int64_t number;
    return parse_int64(text, &number) ? number : otherwise;
}

static void read_replication(struct node_info *info, struct slice name, struct slice value)
{
    struct history_sample *sample = &info->sample;
    struct slice part;
    if (slice_is(name, "role")) {
        info->is_known = true;
        sample->is_replica = !slice_is(value, "master");
    } else if (slice_is(name, "master_link_status")) {
        sample->link_up = slice_is(value, "up");
    } else if (slice_is(name, "master_failover_state")) {
        info->is_failing_over = !slice_is(value, "no-failover");
    } else if (slice_is(name, "master_host")) {
        address_set(&info->upstream, value, 0);
    } else if (slice_is(name, "master_port")) {
        info->upstream.port = (uint16_t)number_or(value, 0);
    } else if (slice_is(name, "master_replid") && value.length < sizeof sample->id) {
        memcpy(sample->id, value.data, value.length);
    } else if (slice_is(name, sample->is_replica ? "slave_repl_offset" : "master_repl_offset")) {
        sample->offset = number_or(value, -1);
    } else if (slice_is(name, "unexpected_error_replies")) {
        info->stream_errors = number_or(value, 0);
    } else if (slice_starts_with(name, "slave") && find_part(value, "port", &part)) {
        bool is_online = !find_part(value, "state", &part) || slice_is(part, "online");
        sample->replicas = MAX(sample->replicas, 0) + is_online;
    } else if (slice_is(name, "connected_slaves") && slice_is(value, "0")) {
        sample->replicas = 0;
    }
}

static void read_field(struct node_info *info, struct slice name, struct slice value)
{
    struct slice part;
    if (slice_starts_with(name, "db") && find_part(value, "keys", &part)) {
        info->sample.keys += number_or(part, 0);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        if (slice_equal(name, counters[i].name)) {
            *(int64_t *)(void *)((char *)&info->sample + counters[i].offset) = number_or(value, -1);
            return;
        }
    }
    read_replication(info, name, value);
}

static struct slice usual_name(const struct server *server, struct slice name)
{
    const struct settings *names = &server->driver->info;
    for (size_t i = 0; i < names->count; i++) {
        if (slice_is(name, names->items[i].value)) {
            return slice_of(names->items[i].name);
        }
    }
    return name;
}

struct node_info node_info_asked(const struct server *server, size_t node, int64_t time_us)
{
    return (struct node_info){.server = server,
                              .sample = {
                                  .node = (int)node,
                                  .start = time_us,
                                  .offset = -1,
                                  .link_down_seconds = -1,
                                  .replicas = -1,
                                  .expired_held = -1,
                                  .memory = -1,
                                  .memory_peak = -1,
                                  .expired_keys = -1,
                                  .evicted_keys = -1,
                              }};
}

void node_info_read(struct node_info *info, const struct resp_value *reply, int64_t time_us)
{
    info->sample.end = time_us;
    if (reply == NULL || reply->type == RESP_ERROR) {
        return;
    }
    struct slice text = reply->text;
    struct slice name;
    struct slice value;
    while (take_field(&text, &name, &value)) {
        read_field(info, usual_name(info->server, name), value);
    }
    if (info->server->driver->has_no_offsets) {
        info->sample.offset = -1;
    }
    if (server_lacks(info->server, LACK_COMMAND, "dbsize")) {
        info->sample.keys = -1;
    }
}

static bool suggest_field(struct slice text, struct slice typed, struct error *error)
{
    struct suggestion suggestion = {.typed = typed};
    ARRAY(char *) names = {0};
    struct slice name;
    struct slice value;
    while (take_field(&text, &name, &value)) {
        ARRAY_PUSH(&names, slice_to_text(name));
        suggestion_consider(&suggestion, *ARRAY_LAST(&names));
    }
    error_suggest(error, &suggestion, "field");
    ARRAY_EACH(each, &names) {
        free(*each);
    }
    ARRAY_FREE(&names);
    return false;
}

bool info_find(const struct server *server, struct slice text, const char *name,
               struct slice *value, struct error *error)
{
    size_t field_length = strcspn(name, ".:");
    struct slice rest = text;
    struct slice field;
    while (take_field(&rest, &field, value)) {
        field = usual_name(server, field);
        if (slice_is(field, name)) {
            return true;
        }
        if (field.length == field_length && strncasecmp(field.data, name, field_length) == 0) {
            return find_part(*value, name + field_length + 1, value) ||
                   error_set(error, "%.*s has no part '%s'", SLICE_ARGS(field),
                             name + field_length + 1);
        }
    }
    return suggest_field(text, (struct slice){name, field_length}, error);
}

struct database_list info_list_databases(struct slice text)
{
    struct database_list databases = {0};
    struct slice name;
    struct slice value;
    int64_t number;
    while (take_field(&text, &name, &value)) {
        if (slice_starts_with(name, "db") && parse_int64(slice_skip(name, strlen("db")), &number) &&
            number >= 0 && number <= INT32_MAX) {
            ARRAY_PUSH(&databases.numbers, (int)number);
        }
    }
    return databases;
}

bool reply_says_loading(const struct resp_value *reply)
{
    static const char line[] = "\nloading:1";
    struct slice text = reply->text;
    return slice_starts_with(text, "LOADING") ||
           (text.length > 0 && memmem(text.data, text.length, line, sizeof(line) - 1) != NULL);
}
