/* Commands with which operators and clients steer replication. */
#include "base/number.h"
#include "server/acknowledgement.h"
#include "server/commands/groups.h"
#include "server/role.h"

static bool read_address(struct call *call, size_t index, struct address *address)
{
    uint64_t port;
    if (!parse_uint64(call->args[index + 1], &port) || port > UINT16_MAX) {
        reply_error(call, "ERR Invalid master port");
    } else if (call->args[index].length == 0 ||
               !address_set(address, call->args[index], (uint16_t)port)) {
        reply_error(call, "ERR Invalid master host");
    }
    return !call->has_failed;
}

static void command_replicaof(struct call *call)
{
    struct node *node = call->node;
    struct address primary;
    if (node->failover.state != FAILOVER_NONE) {
        reply_error(call, "ERR REPLICAOF not allowed while failing over.");
    } else if (slice_is(call->args[1], "no") && slice_is(call->args[2], "one")) {
        if (node_is_replica(node)) {
            role_change(node, NULL);
        }
        reply_ok(call);
    } else if (!read_address(call, 1, &primary)) {
        return;
    } else if (node_is_replica(node) && address_equal(&primary, &node->upstream->primary) &&
               node->upstream->state != UPSTREAM_STOPPED) {
        reply_status(call, "OK Already connected to specified master");
    } else {
        role_change(node, &primary);
        reply_ok(call);
    }
}

static void reply_as_primary(struct call *call)
{
    reply_array(call, 3);
    reply_text(call, "master");
    reply_integer(call, stream_offset(&call->node->stream));
    size_t mark = reply_mark(call);
    size_t count = 0;
    LIST_EACH(link, &call->node->feed.links, struct replica_link, in_feed) {
        if (link->state == LINK_ONLINE) {
            reply_array(call, 3);
            reply_text(call, link->profile.announced.host);
            reply_bulk_integer(call, link->profile.announced.port);
            reply_bulk_integer(call, MAX(link->applied_offset, 0));
            count++;
        }
    }
    reply_insert_header(call, mark, reply_array, count);
}

static void command_role(struct call *call)
{
    const struct upstream *upstream = call->node->upstream;
    if (upstream == NULL) {
        reply_as_primary(call);
        return;
    }
    reply_array(call, 5);
    reply_text(call, "slave");
    reply_text(call, upstream->primary.host);
    reply_integer(call, upstream->primary.port);
    reply_text(call, upstream_state_name(upstream));
    reply_integer(call, upstream_is_up(upstream) ? stream_offset(&call->node->stream) : -1);
}

static void command_wait(struct call *call)
{
    struct acknowledgement_request request = {0};
    if (node_is_replica(call->node)) {
        reply_error(call, "ERR WAIT cannot be used with replica instances. Please also note that "
                          "since Redis 4.0 if a replica is configured to be writable (which is not "
                          "the default) writes to replicas are just local and are not propagated.");
    } else if (argument_integer(call, 1, &request.replicas) &&
               argument_timeout_ms(call, 2, &request.timeout_ms)) {
        acknowledgement_await(call, &request);
    }
}

static void command_waitaof(struct call *call)
{
    struct acknowledgement_request request = {.is_for_aof = true};
    int64_t local;
    if (!argument_in_range(call, 1, 0, 1, &local) || !argument_count(call, 2, &request.replicas) ||
        !argument_timeout_ms(call, 3, &request.timeout_ms)) {
        return;
    }
    request.needs_local_aof = local == 1;
    if (node_is_replica(call->node)) {
        reply_error(call,
                    "ERR WAITAOF cannot be used with replica instances. Please also note that "
                    "writes to replicas are just local and are not propagated.");
    } else if (request.needs_local_aof && !call->node->config->appends) {
        reply_error(call,
                    "ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled.");
    } else {
        acknowledgement_await(call, &request);
    }
}

static bool read_failover(struct call *call, struct failover_request *request)
{
    for (size_t i = 1; i < call->count && !call->has_failed; i++) {
        if (slice_is(call->args[i], "timeout") && i + 1 < call->count) {
            if (argument_integer(call, ++i, &request->timeout_ms) && request->timeout_ms <= 0) {
                reply_error(call, "ERR FAILOVER timeout must be greater than 0");
            }
        } else if (slice_is(call->args[i], "to") && i + 2 < call->count) {
            read_address(call, i + 1, &request->target);
            i += 2;
        } else if (slice_is(call->args[i], "force")) {
            request->is_forced = true;
        } else {
            reply_syntax_error(call);
        }
    }
    return !call->has_failed;
}

static const char *find_obstacle(const struct node *node, const struct failover_request *request)
{
    bool has_target = request->target.host[0] != '\0';
    if (node->failover.state != FAILOVER_NONE) {
        return "already in progress.";
    }
    if (node_is_replica(node)) {
        return "is not valid when server is a replica.";
    }
    if (node->feed.links.count == 0) {
        return "requires connected replicas.";
    }
    if (request->is_forced && (request->timeout_ms == 0 || !has_target)) {
        return "with force option requires both a timeout and target HOST and IP.";
    }
    /* After a power loss, a replica's dead link is still listed beside its new one. */
    const char *obstacle = has_target ? "target HOST and PORT is not a replica." : NULL;
    LIST_EACH(link, &node->feed.links, struct replica_link, in_feed) {
        if (obstacle != NULL && address_equal(&request->target, &link->profile.announced)) {
            obstacle = link->state == LINK_ONLINE ? NULL : "target replica is not online.";
        }
    }
    return obstacle;
}

static void abort_failover(struct call *call)
{
    if (call->node->failover.state == FAILOVER_NONE) {
        reply_error(call, "ERR No failover in progress.");
        return;
    }
    failover_abort(call->node, "FAILOVER ABORT");
    reply_ok(call);
}

static void command_failover(struct call *call)
{
    struct failover_request request = {0};
    if (call->count == 2 && slice_is(call->args[1], "abort")) {
        abort_failover(call);
        return;
    }
    if (!read_failover(call, &request)) {
        return;
    }
    const char *obstacle = find_obstacle(call->node, &request);
    if (obstacle != NULL) {
        reply_error(call, "ERR FAILOVER %s", obstacle);
        return;
    }
    failover_begin(call->node, &request);
    reply_ok(call);
}

enum {
    CHANGES_ROLE = COMMAND_ADMIN | COMMAND_NO_SCRIPT | COMMAND_STALE
};

static const struct command rows[] = {
    {"replicaof", command_replicaof, 3, CHANGES_ROLE, NO_KEYS, "host port|NO ONE",
     "Follows a primary, or becomes one"},
    {"slaveof", command_replicaof, 3, CHANGES_ROLE, NO_KEYS, "host port|NO ONE",
     "The old name of REPLICAOF"},
    {"role", command_role, 1, SESSION | COMMAND_FAST, NO_KEYS, "", "The role and the offsets"},
    {"wait", command_wait, 3, COMMAND_BLOCKING, NO_KEYS, "replicas milliseconds",
     "Waits until replicas have applied this connection's writes"},
    {"waitaof", command_waitaof, 4, COMMAND_BLOCKING, NO_KEYS, "<0|1> replicas milliseconds",
     "Waits until this connection's writes are synced in AOFs"},
    {"failover", command_failover, -1, CHANGES_ROLE | COMMAND_NO_MULTI, NO_KEYS,
     "[TO host port [FORCE]] [TIMEOUT milliseconds]|ABORT",
     "Swaps roles with a replica once it has caught up"},
};

const struct command_group replication_commands = COMMAND_GROUP("Replication", rows);
