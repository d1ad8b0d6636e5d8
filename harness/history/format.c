#include "harness/history/format.h"

#include "harness/history/json.h"

#define REQUIRED(record, field, type) #field, offsetof(struct record, field), type, true, 0
#define OPTIONAL(record, field, type, absent)                                                      \
#field, offsetof(struct record, field), type, false, absent

const struct record_member header_members[] = {
    {OPTIONAL(history, epoch_us, MEMBER_NUMBER, 0)},
    {OPTIONAL(history, clock_error_us, MEMBER_NUMBER, 0)},
    {0},
};

const struct record_member operation_members[] = {
    {REQUIRED(history_operation, node, MEMBER_NODE)},
    {OPTIONAL(history_operation, connection, MEMBER_SMALL, 0)},
    {OPTIONAL(history_operation, db, MEMBER_SMALL, 0)},
    {REQUIRED(history_operation, start, MEMBER_NUMBER)},
    {OPTIONAL(history_operation, end, MEMBER_NUMBER, TIME_NEVER)},
    {0},
};

const struct record_member message_members[] = {
    {REQUIRED(history_message, node, MEMBER_NODE)},
    {OPTIONAL(history_message, connection, MEMBER_SMALL, 0)},
    {REQUIRED(history_message, time, MEMBER_NUMBER)},
    {0},
};

const struct record_member disconnect_members[] = {
    {REQUIRED(history_disconnect, node, MEMBER_NODE)},
    {OPTIONAL(history_disconnect, connection, MEMBER_SMALL, 0)},
    {REQUIRED(history_disconnect, start, MEMBER_NUMBER)},
    {REQUIRED(history_disconnect, end, MEMBER_NUMBER)},
    {0},
};

static const struct record_member event_members[] = {
    {OPTIONAL(history_event, node, MEMBER_NODE, NO_NODE)},
    {OPTIONAL(history_event, peer, MEMBER_NODE, NO_NODE)},
    {REQUIRED(history_event, start, MEMBER_NUMBER)},
    {OPTIONAL(history_event, end, MEMBER_NUMBER, TIME_NEVER)},
    {OPTIONAL(history_event, offset, MEMBER_NUMBER, 0)},
    {OPTIONAL(history_event, text, MEMBER_BYTES, 0)},
    {OPTIONAL(history_event, by, MEMBER_BYTES, 0)},
    {0},
};

static const struct record_member clock_event_members[] = {
    {OPTIONAL(history_event, node, MEMBER_PARTY, NO_NODE)},
    {REQUIRED(history_event, start, MEMBER_NUMBER)},
    {OPTIONAL(history_event, end, MEMBER_NUMBER, TIME_NEVER)},
    {OPTIONAL(history_event, offset_us, MEMBER_NUMBER, 0)},
    {OPTIONAL(history_event, drift_ppm, MEMBER_NUMBER, 0)},
    {OPTIONAL(history_event, text, MEMBER_BYTES, 0)},
    {0},
};

static const struct record_member unrecorded_event_members[] = {
    {OPTIONAL(history_event, node, MEMBER_NODE, NO_NODE)},
    {REQUIRED(history_event, start, MEMBER_NUMBER)},
    {OPTIONAL(history_event, end, MEMBER_NUMBER, TIME_NEVER)},
    {OPTIONAL(history_event, text, MEMBER_BYTES, 0)},
    {OPTIONAL(history_event, keys, MEMBER_SIZE, 0)},
    {OPTIONAL(history_event, ttl_us, MEMBER_SIZE, 0)},
    {0},
};

static const struct record_member link_event_members[] = {
    {OPTIONAL(history_event, node, MEMBER_PARTY, NO_NODE)},
    {OPTIONAL(history_event, peer, MEMBER_PARTY, NO_NODE)},
    {REQUIRED(history_event, start, MEMBER_NUMBER)},
    {OPTIONAL(history_event, end, MEMBER_NUMBER, TIME_NEVER)},
    {OPTIONAL(history_event, text, MEMBER_BYTES, 0)},
    {0},
};

const struct record_member *event_members_of(enum event_kind kind)
{
    return history_is_link_event(kind) ? link_event_members
           : kind == EVENT_CLOCK       ? clock_event_members
           : kind == EVENT_UNRECORDED  ? unrecorded_event_members
                                       : event_members;
}

const struct record_member link_size_members[] = {
    {OPTIONAL(link_size, delay_us, MEMBER_SIZE, 0)},
    {OPTIONAL(link_size, rate, MEMBER_SIZE, 0)},
    {OPTIONAL(link_size, stall, MEMBER_FLAG, false)},
    {OPTIONAL(link_size, cut, MEMBER_FLAG, false)},
    {OPTIONAL(link_size, lose_reply, MEMBER_SIZE, 0)},
    {0},
};

const struct record_member link_members[] = {
    {REQUIRED(history_link, primary, MEMBER_NODE)},
    {REQUIRED(history_link, replica, MEMBER_NODE)},
    {REQUIRED(history_link, full, MEMBER_FLAG)},
    {REQUIRED(history_link, id, MEMBER_ID)},
    {REQUIRED(history_link, offset, MEMBER_NUMBER)},
    {REQUIRED(history_link, start, MEMBER_NUMBER)},
    {OPTIONAL(history_link, closed, MEMBER_NUMBER, TIME_NEVER)},
    {OPTIONAL(history_link, unrecorded_from, MEMBER_NUMBER, TIME_NEVER)},
    {0},
};

const struct record_member command_members[] = {
    {REQUIRED(history_command, offset, MEMBER_NUMBER)},
    {REQUIRED(history_command, seen, MEMBER_NUMBER)},
    {OPTIONAL(history_command, delivered, MEMBER_NUMBER, TIME_NEVER)},
    {0},
};

const struct record_member ack_members[] = {
    {REQUIRED(history_ack, time, MEMBER_NUMBER)},
    {REQUIRED(history_ack, offset, MEMBER_WIDE)},
    {0},
};

const struct record_member sample_members[] = {
    {REQUIRED(history_sample, node, MEMBER_NODE)},
    {REQUIRED(history_sample, start, MEMBER_NUMBER)},
    {REQUIRED(history_sample, end, MEMBER_NUMBER)},
    {REQUIRED(history_sample, is_replica, MEMBER_FLAG)},
    {OPTIONAL(history_sample, link_up, MEMBER_FLAG, false)},
    {OPTIONAL(history_sample, id, MEMBER_ID, 0)},
    {OPTIONAL(history_sample, offset, MEMBER_NUMBER, -1)},
    {OPTIONAL(history_sample, link_down_seconds, MEMBER_NUMBER, -1)},
    {OPTIONAL(history_sample, replicas, MEMBER_NUMBER, -1)},
    {OPTIONAL(history_sample, keys, MEMBER_NUMBER, -1)},
    {OPTIONAL(history_sample, expired_held, MEMBER_NUMBER, -1)},
    {OPTIONAL(history_sample, memory, MEMBER_NUMBER, -1)},
    {OPTIONAL(history_sample, memory_peak, MEMBER_NUMBER, -1)},
    {OPTIONAL(history_sample, expired_keys, MEMBER_NUMBER, -1)},
    {OPTIONAL(history_sample, evicted_keys, MEMBER_NUMBER, -1)},
    {0},
};

const struct record_member dump_members[] = {
    {REQUIRED(history_dump, node, MEMBER_NODE)},
    {REQUIRED(history_dump, start, MEMBER_NUMBER)},
    {REQUIRED(history_dump, end, MEMBER_NUMBER)},
    {REQUIRED(history_dump, stored, MEMBER_FLAG)},
    {REQUIRED(history_dump, id, MEMBER_ID)},
    {REQUIRED(history_dump, offset, MEMBER_NUMBER)},
    {REQUIRED(history_dump, offset_after, MEMBER_NUMBER)},
    {0},
};

const struct record_member entry_members[] = {
    {OPTIONAL(history_entry, db, MEMBER_SMALL, 0)},
    {REQUIRED(history_entry, key, MEMBER_BYTES)},
    {OPTIONAL(history_entry, field, MEMBER_BYTES, 0)},
    {OPTIONAL(history_entry, type, MEMBER_BYTES, 0)},
    {OPTIONAL(history_entry, deadline_ms, MEMBER_WIDE, -1)},
    {OPTIONAL(history_entry, digest, MEMBER_BYTES, 0)},
    {OPTIONAL(history_entry, estimate_ms, MEMBER_WIDE, 0)},
    {OPTIONAL(history_entry, estimate_error_ms, MEMBER_WIDE, 0)},
    {0},
};

static bool is_absent(const struct record_member *member, const void *value)
{
    switch (member->type) {
    case MEMBER_NODE:
    case MEMBER_PARTY:
    case MEMBER_SMALL:
        return *(const int *)value == member->absent;
    case MEMBER_FLAG:
        return !*(const bool *)value;
    case MEMBER_ID:
        return *(const char *)value == '\0';
    case MEMBER_BYTES: {
        /* The empty field is a field, and other empty bytes say nothing. */
        const struct slice *bytes = value;
        return strcmp(member->name, "field") == 0 ? bytes->data == NULL : bytes->length == 0;
    }
    default:
        return *(const int64_t *)value == member->absent;
    }
}

static json_t *member_to_json(const struct record_member *member, const void *value,
                              const struct history *history)
{
    switch (member->type) {
    case MEMBER_NODE:
    case MEMBER_PARTY:
        return bytes_to_json(slice_of(history_party_name(history, *(const int *)value)));
    case MEMBER_SMALL:
        return json_integer(*(const int *)value);
    case MEMBER_FLAG:
        return json_boolean(*(const bool *)value);
    case MEMBER_ID:
        return bytes_to_json(slice_of(value));
    case MEMBER_BYTES:
        return bytes_to_json(*(const struct slice *)value);
    default:
        return json_integer(*(const int64_t *)value);
    }
}

void members_write(json_t *line, const struct record_member *members, const void *record,
                   const struct history *history)
{
    for (const struct record_member *member = members; member->name != NULL; member++) {
        const void *value = (const char *)record + member->offset;
        if (member->required || !is_absent(member, value)) {
            json_object_set_new(line, member->name, member_to_json(member, value, history));
        }
    }
}

static bool read_party(const struct json_item *name, bool may_be_clients, struct history *history,
                       int *node, struct error *error)
{
    if (!item_is(name, ITEM_STRING) || strlen(name->text.data) != name->text.length) {
        return error_set(error, "expected a node's name, such as \"a\"");
    }
    for (*node = 0; (size_t)*node < history->nodes.count; (*node)++) {
        if (strcmp(history->nodes.items[*node].name, name->text.data) == 0) {
            return true;
        }
    }
    if (may_be_clients && strcmp(name->text.data, "clients") == 0) {
        *node = NODE_CLIENTS;
        return true;
    }
    if (history->nodes.count == HISTORY_MAX_NODES) {
        return error_set(error, "a history may have at most %d nodes", HISTORY_MAX_NODES);
    }
    history_add_node(history, slice_of(name->text.data), NULL);
    return true;
}

bool node_from_json(const struct json_item *name, struct history *history, int *node,
                    struct error *error)
{
    return read_party(name, false, history, node, error);
}

static void set_number(const struct record_member *member, void *value, int64_t number)
{
    if (member->type == MEMBER_NODE || member->type == MEMBER_PARTY ||
        member->type == MEMBER_SMALL) {
        *(int *)value = (int)number;
    } else if (member->type == MEMBER_NUMBER || member->type == MEMBER_SIZE ||
               member->type == MEMBER_WIDE) {
        *(int64_t *)value = number;
    }
}

static bool read_number(const struct record_member *member, const struct json_item *json,
                        void *value, struct error *error)
{
    if (!item_is(json, ITEM_INTEGER)) {
        return error_set(error, "expected a whole number, without quotes or a decimal point");
    }
    long long most = member->type == MEMBER_SMALL ? INT32_MAX : HISTORY_MAX_NUMBER;
    long long least = member->type == MEMBER_SMALL || member->type == MEMBER_SIZE ? 0 : -most;
    long long number = json->integer;
    if (member->type != MEMBER_WIDE && (number < least || number > most)) {
        return error_set(error, "%lld is not between %lld and %lld", number, least, most);
    }
    set_number(member, value, number);
    return true;
}

static bool read_id(const struct json_item *json, char *id, struct arena *scratch,
                    struct error *error)
{
    struct slice bytes;
    if (!bytes_from_json(json, scratch, &bytes, error)) {
        return false;
    }
    if (bytes.length >= HISTORY_ID_SIZE) {
        return error_set(error, "a replication ID has at most %d characters", HISTORY_ID_SIZE - 1);
    }
    memcpy(id, bytes.data, bytes.length);
    return true;
}

static bool read_member(const struct record_member *member, const struct json_item *json,
                        void *value, struct history *history, struct arena *scratch,
                        struct error *error)
{
    switch (member->type) {
    case MEMBER_NODE:
    case MEMBER_PARTY:
        return read_party(json, member->type == MEMBER_PARTY, history, value, error);
    case MEMBER_FLAG:
        *(bool *)value = item_is(json, ITEM_TRUE);
        return *(bool *)value || item_is(json, ITEM_FALSE) ||
               error_set(error, "expected true or false");
    case MEMBER_ID:
        return read_id(json, value, scratch, error);
    case MEMBER_BYTES:
        return bytes_from_json(json, scratch, value, error);
    default:
        return read_number(member, json, value, error);
    }
}

bool members_read(const struct json_item *line, const struct record_member *members, void *record,
                  struct history *history, struct arena *scratch, struct error *error)
{
    for (const struct record_member *member = members; member->name != NULL; member++) {
        void *value = (char *)record + member->offset;
        const struct json_item *json = item_member(line, member->name);
        if (json != NULL && !item_is(json, ITEM_NULL)) {
            if (!read_member(member, json, value, history, scratch, error)) {
                return error_wrap(error, "\"%s\"", member->name);
            }
        } else if (member->required) {
            return error_set(error, "\"%s\" is missing", member->name);
        } else {
            set_number(member, value, member->absent);
        }
    }
    return true;
}
