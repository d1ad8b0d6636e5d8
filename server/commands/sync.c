/* The commands with which a replica introduces itself and asks for the stream. */
#include "base/number.h"
#include "server/commands/groups.h"
#include "server/role.h"

static void note_capability(struct replica_profile *profile, struct slice name)
{
    profile->knows_end_marker |= slice_is(name, "eof");
    profile->knows_psync2 |= slice_is(name, "psync2");
    profile->knows_rdb_channel |= slice_is(name, "rdb-channel-repl");
}

static void read_option(struct call *call, size_t at, struct replica_profile *profile)
{
    struct slice name = call->args[at];
    struct slice value = call->args[at + 1];
    int64_t number = 0;
    if (slice_is(name, "listening-port")) {
        argument_in_range(call, at + 1, 0, UINT16_MAX, &number);
        profile->announced.port = (uint16_t)number;
    } else if (slice_is(name, "ip-address")) {
        if (!address_set(&profile->announced, value, profile->announced.port)) {
            reply_error(call, "ERR REPLCONF ip-address provided by replica instance is too long");
        }
    } else if (slice_is(name, "capa")) {
        note_capability(profile, value);
    } else if (slice_is(name, "version")) {
        parse_int64(slice_take_until(&value, '.'), &number);
        profile->valkey_major = (unsigned)number;
    } else if (slice_is(name, "rdb-only")) {
        profile->wants_only_snapshot = slice_is(value, "1");
    } else {
        reply_error(call, "ERR Unrecognized REPLCONF option: %.*s", SLICE_ARGS(name));
    }
}

static struct replica_profile *profile_of(struct client *client)
{
    if (client->profile == NULL) {
        client->profile = NEW(struct replica_profile);
        client->profile->client_id = client->id;
    }
    return client->profile;
}

static void command_replconf(struct call *call)
{
    if (call->count % 2 == 0) {
        reply_syntax_error(call);
    }
    /* These belong on a link, where they get no reply. */
    if (call->count > 2 && slice_is_among(call->args[1], "ack getack")) {
        return;
    }
    for (size_t i = 1; i < call->count && !call->has_failed; i += 2) {
        read_option(call, i, profile_of(call->client));
    }
    if (!call->has_failed) {
        reply_ok(call);
    }
}

static void attach(struct call *call, struct sync_request request)
{
    struct node *node = call->node;
    struct client *client = call->client;
    if (node->failover.state == FAILOVER_HANDING_OVER) {
        reply_error(call, "NOMASTERLINK Can't SYNC while failing over");
    } else if (node_is_replica(node) && !upstream_is_up(node->upstream)) {
        reply_error(call, "NOMASTERLINK Can't SYNC while not connected with my master");
    } else if (client->unstored.count > 0) {
        reply_error(call, "ERR SYNC and PSYNC are invalid with pending output");
    } else {
        request.profile = *profile_of(client);
        feed_attach(&node->feed, client_detach(client), &request, buffer_slice(&client->output));
    }
}

static void command_sync(struct call *call)
{
    attach(call, (struct sync_request){0});
}

static bool take_over(struct call *call, const struct replication_id *id)
{
    struct node *node = call->node;
    if (!node_is_replica(node)) {
        reply_error(call, "ERR PSYNC FAILOVER can't be sent to a master.");
    } else if (!replication_id_equal(id, &node->stream.id) ||
               node->failover.state != FAILOVER_NONE) {
        reply_error(call, "ERR PSYNC FAILOVER replid must match my replid.");
    } else {
        role_change(node, NULL);
    }
    return !call->has_failed;
}

static void command_psync(struct call *call)
{
    struct sync_request request = {.is_psync = true};
    if (!argument_integer(call, 2, &request.offset)) {
        return;
    }
    request.offset = MAX(request.offset, 0) - 1;
    if (!replication_id_parse(call->args[1], &request.id)) {
        request.id = (struct replication_id){0};
    }
    if (call->count == 3 || !slice_is(call->args[3], "failover") || take_over(call, &request.id)) {
        attach(call, request);
    }
}

enum {
    ATTACHES = COMMAND_ADMIN | COMMAND_NO_SCRIPT | COMMAND_NO_MULTI
};

static const struct command rows[] = {
    {"replconf", command_replconf, -1, ADMINISTERS | COMMAND_ALLOW_BUSY, NO_KEYS,
     "[option value ...]", "Introduces a replica"},
    {"psync", command_psync, -3, ATTACHES, NO_KEYS, "id offset [FAILOVER]",
     "Asks for the stream, from an offset if the backlog reaches it"},
    {"sync", command_sync, 1, ATTACHES, NO_KEYS, "", "Asks for a snapshot and the stream"},
};

const struct command_group sync_commands = COMMAND_GROUP("Replication", rows);
