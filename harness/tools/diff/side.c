#include "harness/tools/diff/side.h"

#include "base/number.h"

enum {
    MAX_DATABASES = 100000
};

/* The year 10000. It keeps sums of times from overflowing. */
#define LATEST_SECOND INT64_C(253402300800)

bool side_blame(const struct side *side, struct error *error)
{
    if (strstr(error->message, side->endpoint.name) == NULL) {
        error_prepend(error, "%s", side->endpoint.name);
    }
    return false;
}

bool side_receive_time(struct side *side, int64_t *now_us, struct error *error)
{
    const struct resp_value *reply = remote_expect(&side->remote, "TIME", RESP_ARRAY, error);
    if (reply == NULL) {
        return false;
    }
    int64_t seconds;
    int64_t micros;
    if (reply->count != 2 || !parse_int64(reply->items[0].text, &seconds) ||
        !parse_int64(reply->items[1].text, &micros) || seconds < 0 || seconds > LATEST_SECOND ||
        micros < 0 || micros >= SECOND) {
        return remote_reject(reply, "TIME", error);
    }
    *now_us = seconds * SECOND + micros;
    return true;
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

static void list_databases(struct side *side, struct slice info)
{
    side->databases.count = 0;
    while (info.length > 0) {
        struct slice line = slice_take_until(&info, '\n');
        struct slice name = slice_take_until(&line, ':');
        int64_t db;
        if (slice_starts_with(name, "db") && parse_int64(slice_skip(name, 2), &db) && db >= 0 &&
            db < MAX_DATABASES) {
            ARRAY_PUSH(&side->databases, (int)db);
        }
    }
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
    list_databases(side, reply->text);
    return true;
}

/* Asking with no arguments reads no key, and works on servers whose versions mean nothing here. */
static bool probe(struct side *side, const char *command, bool *is_known, struct error *error)
{
    REMOTE_SEND(&side->remote, slice_of(command));
    const struct resp_value *reply = remote_receive(&side->remote, error);
    *is_known = reply != NULL && !slice_starts_with(reply->text, "ERR unknown command");
    return reply != NULL;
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

bool side_open(struct side *side, struct host *host, struct error *error)
{
    if (!remote_open(&side->remote, host, &side->endpoint, error) || !tread_lightly(side, error) ||
        !probe(side, "PEXPIRETIME", &side->tells_deadlines, error) ||
        !probe(side, "HPEXPIRETIME", &side->has_field_ttls, error) || !read_clock(side, error)) {
        return side_blame(side, error);
    }
    return side_refresh(side, error) && probe_listing(side, error);
}

void side_close(struct side *side)
{
    remote_close(&side->remote);
    endpoint_free(&side->endpoint);
    ARRAY_FREE(&side->databases);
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
