/* CLIENT. */
#include "base/number.h"
#include "server/commands/groups.h"
#include "server/commands/label.h"
#include "server/commands/peers.h"
#include "server/wait.h"

static void command_id(struct call *call)
{
    reply_integer(call, (int64_t)call->client->id);
}

static void command_getname(struct call *call)
{
    if (call->client->name == NULL) {
        reply_null(call);
    } else {
        reply_text(call, call->client->name);
    }
}

static void relabel(struct call *call, char **field, const char *what)
{
    struct slice label = call->args[call->count - 1];
    if (label_check(call, label, what)) {
        label_set(field, label);
        reply_ok(call);
    }
}

static void command_setname(struct call *call)
{
    relabel(call, &call->client->name, "Client names");
}

static void command_setinfo(struct call *call)
{
    if (slice_is(call->args[2], "lib-name")) {
        relabel(call, &call->client->library_name, "lib-name");
    } else if (slice_is(call->args[2], "lib-ver")) {
        relabel(call, &call->client->library_version, "lib-ver");
    } else {
        reply_error(call, "ERR Unrecognized option '%.*s'", SLICE_ARGS(call->args[2]));
    }
}

static void command_info(struct call *call)
{
    struct buffer text = {0};
    struct peer peer = peer_of_client(call->client);
    peer_describe(&text, call->node, &peer);
    reply_verbatim(call, buffer_slice(&text));
    buffer_free(&text);
}

static bool is_among_ids(const struct call *call, uint64_t id)
{
    uint64_t given;
    for (size_t i = 3; i < call->count; i++) {
        if (parse_uint64(call->args[i], &given) && given == id) {
            return true;
        }
    }
    return false;
}

static void command_list(struct call *call)
{
    enum peer_type type = PEER_ANY;
    bool has_ids = call->count > 3 && slice_is(call->args[2], "id");
    if (call->count == 4 && slice_is(call->args[2], "type")) {
        peer_type_read(call, 3, &type);
    } else if (call->count > 2 && !has_ids) {
        reply_syntax_error(call);
    }
    if (call->has_failed) {
        return;
    }
    struct buffer text = {0};
    peer_array peers = peers_of(call->node);
    ARRAY_EACH(peer, &peers) {
        if ((type == PEER_ANY || type == peer->type) &&
            (!has_ids || is_among_ids(call, peer->id))) {
            peer_describe(&text, call->node, peer);
        }
    }
    reply_verbatim(call, buffer_slice(&text));
    buffer_free(&text);
    ARRAY_FREE(&peers);
}

struct peer_filter {
    uint64_t id; /* 0 for any */
    enum peer_type type;
    const struct slice *address; /* these two may be NULL */
    const struct slice *local_address;
    bool spares_caller;
};

static void read_filter(struct call *call, size_t at, struct peer_filter *filter)
{
    struct slice name = call->args[at];
    const struct slice *value = &call->args[at + 1];
    if (slice_is(name, "id")) {
        if (!parse_uint64(*value, &filter->id) || filter->id == 0) {
            reply_error(call, "ERR client-id should be greater than 0");
        }
    } else if (slice_is(name, "type")) {
        peer_type_read(call, at + 1, &filter->type);
    } else if (slice_is(name, "addr")) {
        filter->address = value;
    } else if (slice_is(name, "laddr")) {
        filter->local_address = value;
    } else if (slice_is(name, "skipme") && slice_is_among(*value, "yes no")) {
        filter->spares_caller = slice_is(*value, "yes");
    } else if (!slice_is(name, "user")) {
        reply_syntax_error(call);
    } else if (!slice_is(*value, "default")) {
        reply_error(call, "ERR No such user '%.*s'", SLICE_ARGS(*value));
    }
}

static int64_t close_matching(struct call *call, const struct peer_filter *filter)
{
    int64_t closed = 0;
    peer_array peers = peers_of(call->node);
    ARRAY_EACH(peer, &peers) {
        if ((filter->id == 0 || filter->id == peer->id) &&
            (filter->type == PEER_ANY || filter->type == peer->type) &&
            (filter->address == NULL || peer_has_address(peer, false, *filter->address)) &&
            (filter->local_address == NULL ||
             peer_has_address(peer, true, *filter->local_address)) &&
            !(filter->spares_caller && peer->client == call->client)) {
            peer_close(call, peer);
            closed++;
        }
    }
    ARRAY_FREE(&peers);
    return closed;
}

static void command_kill(struct call *call)
{
    struct peer_filter filter = {.type = PEER_ANY, .spares_caller = call->count > 3};
    if (call->count == 3) {
        filter.address = &call->args[2];
        if (close_matching(call, &filter) > 0) {
            reply_ok(call);
        } else {
            reply_error(call, "ERR No such client");
        }
        return;
    }
    if (call->count % 2 == 1) {
        reply_syntax_error(call);
    }
    for (size_t i = 2; i < call->count && !call->has_failed; i += 2) {
        read_filter(call, i, &filter);
    }
    if (!call->has_failed) {
        reply_integer(call, close_matching(call, &filter));
    }
}

static void command_unblock(struct call *call)
{
    int64_t id;
    if (call->count > 4 || (call->count == 4 && !slice_is_among(call->args[3], "timeout error"))) {
        reply_error(call, "ERR CLIENT UNBLOCK reason should be TIMEOUT or ERROR");
        return;
    }
    if (!argument_integer(call, 2, &id)) {
        return;
    }
    LIST_EACH(wait, &call->node->clients.waits, struct wait, in_waits) {
        if (wait->client->id != (uint64_t)id || wait->ops->is_internal) {
            continue;
        }
        if (call->count == 4 && slice_is(call->args[3], "error")) {
            wait_fail(wait, "UNBLOCKED client unblocked via CLIENT UNBLOCK");
        } else {
            wait_time_out(wait);
        }
        reply_integer(call, 1);
        return;
    }
    reply_integer(call, 0);
}

static void command_pause(struct call *call)
{
    int64_t duration_ms;
    if (call->count > 4 || (call->count == 4 && !slice_is_among(call->args[3], "write all"))) {
        reply_error(call, "ERR CLIENT PAUSE mode must be WRITE or ALL");
    } else if (argument_timeout_ms(call, 2, &duration_ms)) {
        pause_for_a_time(call->node, call->count == 3 || slice_is(call->args[3], "all"),
                         duration_ms);
        reply_ok(call);
    }
}

static void command_unpause(struct call *call)
{
    pause_lift(call->node, PAUSE_BY_CLIENT);
    reply_ok(call);
}

static void command_reply(struct call *call)
{
    struct client *client = call->client;
    if (slice_is(call->args[2], "on")) {
        client->reply_mode = REPLY_ON;
        reply_ok(call);
    } else if (slice_is(call->args[2], "off")) {
        client->reply_mode = REPLY_OFF;
    } else if (!slice_is(call->args[2], "skip")) {
        reply_syntax_error(call);
    } else if (client->reply_mode != REPLY_OFF) {
        client->reply_mode = REPLY_SKIP_NEXT;
    }
}

static void command_no_touch(struct call *call)
{
    if (!slice_is_among(call->args[2], "on off")) {
        reply_syntax_error(call);
        return;
    }
    call->client->leaves_no_trace = slice_is(call->args[2], "on");
    reply_ok(call);
}

static const struct command rows[] = {
    CONTAINER_ROWS("client"),
    {"client|id", command_id, 2, SESSION, NO_KEYS, "", "This connection's ID"},
    {"client|getname", command_getname, 2, SESSION, NO_KEYS, "", "This connection's name"},
    {"client|setname", command_setname, 3, SESSION, NO_KEYS, "name", "Names this connection"},
    {"client|setinfo", command_setinfo, 4, SESSION, NO_KEYS, "<LIB-NAME|LIB-VER> value",
     "Names the client library"},
    {"client|info", command_info, 2, SESSION, NO_KEYS, "", "Describes this connection"},
    {"client|list", command_list, -2, ADMINISTERS, NO_KEYS, "[TYPE type|ID id ...]",
     "Describes connections, with their buffers"},
    {"client|kill", command_kill, -3, ADMINISTERS, NO_KEYS,
     "address|[ID id] [TYPE type] [ADDR address] [LADDR address] [SKIPME <yes|no>]",
     "Closes connections, replication links too"},
    {"client|unblock", command_unblock, -3, ADMINISTERS, NO_KEYS, "id [TIMEOUT|ERROR]",
     "Ends a client's wait"},
    {"client|pause", command_pause, -3, ADMINISTERS, NO_KEYS, "milliseconds [WRITE|ALL]",
     "Holds commands back. Meanwhile expired keys are hidden, not reaped"},
    {"client|unpause", command_unpause, 2, ADMINISTERS, NO_KEYS, "", "Ends the pause"},
    {"client|reply", command_reply, 3, SESSION | COMMAND_NO_MULTI, NO_KEYS, "ON|OFF|SKIP",
     "Turns replies off or on"},
    {"client|no-touch", command_no_touch, 3, SESSION, NO_KEYS, "ON|OFF",
     "Keeps this connection's reads from counting as uses"},
};

const struct command_group client_commands = COMMAND_GROUP("Connections", rows);
