#include "harness/tools/diff/side.h"

#include <errno.h>

#include "base/number.h"
#include "harness/driver/cluster_nodes.h"

bool side_blame(const struct side *side, struct error *error)
{
    /* A refusal comes from dialling, which has named the address. */
    if (error->system_code != ECONNREFUSED) {
        error_prepend(error, "%s", side->endpoint.name);
    }
    return false;
}

bool side_receive_time(struct side *side, int64_t *now_us, struct error *error)
{
    const struct resp_value *reply = remote_expect(&side->remote, "TIME", RESP_ARRAY, error);
    return reply != NULL && (reply_read_time(reply, now_us) || reply_reject(reply, "TIME", error));
}

static void on_read(struct key_reader *reader)
{
    CONTAINER_OF(reader, struct side, reader)->is_reading = false;
}

bool side_await_reader(struct side *side, struct error *error)
{
    for (side->is_reading = true; side->is_reading;) {
        if (!remote_turn(&side->remote, error)) {
            return false;
        }
    }
    *error = side->reader.error;
    return !side->reader.has_failed;
}

static bool read_clock(struct side *side, struct error *error)
{
    int64_t sent_us = host_wall_micros(side->remote.host);
    int64_t now_us = 0;
    REMOTE_SEND(&side->remote, SLICE("TIME"));
    if (!side_receive_time(side, &now_us, error)) {
        return false;
    }
    side->clock_offset_us = now_us - (sent_us + host_wall_micros(side->remote.host)) / 2;
    return true;
}

bool side_refresh(struct side *side, struct error *error)
{
    REMOTE_SEND(&side->remote, SLICE("INFO"));
    const struct resp_value *reply = remote_expect(&side->remote, "INFO", RESP_BULK, error);
    if (reply == NULL) {
        return side_blame(side, error);
    }
    side->server = server_identify(reply->text);
    struct node_info info = node_info_asked(&side->server, 0, 0);
    node_info_read(&info, reply, 0);
    side->status = info.sample;
    ARRAY_FREE(&side->databases.numbers);
    side->databases = info_list_databases(reply->text);
    return true;
}

static bool probe_commands(struct side *side, struct error *error)
{
    side->reader = (struct key_reader){.connection = side->remote.connection, .on_done = on_read};
    key_reader_probe(&side->reader);
    return side_await_reader(side, error);
}

/* Where the server has this, the reads leave its record of recently used keys alone. */
static bool tread_lightly(struct side *side, struct error *error)
{
    REMOTE_SEND(&side->remote, SLICE("CLIENT"), SLICE("NO-TOUCH"), SLICE("ON"));
    return remote_receive(&side->remote, error) != NULL;
}

/* No other server is sent DEBUG, which operators are right to raise alarms on. */
static bool probe_listing(struct side *side, struct error *error)
{
    if (!side->server.driver->lists_stored_keys) {
        return true;
    }
    REMOTE_SEND(&side->remote, SLICE("DEBUG"), SLICE("STORED-KEYS"), SLICE("0"), SLICE("COUNT"),
                SLICE("1"));
    const struct resp_value *reply = remote_receive(&side->remote, error);
    side->lists_stored = reply != NULL && reply->type == RESP_ARRAY;
    return reply != NULL || side_blame(side, error);
}

/* Outside a Cluster, CLUSTER is an error. A replica in one answers reads only after READONLY. */
static bool find_shard(struct side *side, struct error *error)
{
    struct cluster_node primary;
    REMOTE_SEND(&side->remote, SLICE("CLUSTER"), SLICE("NODES"));
    const struct resp_value *reply = remote_receive(&side->remote, error);
    if (reply == NULL || reply->type == RESP_ERROR ||
        !cluster_nodes_find_primary(reply->text, SLICE(""), &primary)) {
        return reply != NULL;
    }
    buffer_append(&side->shard, primary.id);
    cluster_node_describe_slots(&side->slots, &primary);
    REMOTE_SEND(&side->remote, SLICE("READONLY"));
    return remote_expect(&side->remote, "READONLY", RESP_STATUS, error) != NULL;
}

bool side_open(struct side *side, struct host *host, struct error *error)
{
    if (!remote_open(&side->remote, host, &side->endpoint, error) || !tread_lightly(side, error) ||
        !find_shard(side, error) || !probe_commands(side, error) || !read_clock(side, error)) {
        return side_blame(side, error);
    }
    return side_refresh(side, error) && probe_listing(side, error);
}

void side_close(struct side *side)
{
    remote_close(&side->remote);
    endpoint_free(&side->endpoint);
    buffer_free(&side->shard);
    buffer_free(&side->slots);
    ARRAY_FREE(&side->databases.numbers);
}

bool side_select(struct side *side, int db, struct error *error)
{
    if (db == side->db) {
        return true;
    }
    char text[NUMBER_TEXT_SIZE];
    REMOTE_SEND(&side->remote, SLICE("SELECT"), format_int64(text, db));
    side->db = db;
    return remote_expect(&side->remote, "SELECT", RESP_STATUS, error) != NULL ||
           side_blame(side, error);
}
