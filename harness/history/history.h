/*
 * What happened in a run, as seen from outside the nodes. All zeroes is an empty history.
 *
 * Times are microseconds on the recorder's monotonic clock, from the start of the run. Whatever
 * takes time is an interval that surely holds the moment at which it took effect: read the clock
 * for `start` before acting, and for `end` after seeing the outcome. A wide interval only weakens
 * the checks; a narrow one makes them lie.
 *
 * Nodes, clients, operations, events and links are named by their index. Every call copies what
 * it is given, but for passwords. Records may be added in any order, except where a call says
 * otherwise.
 */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "harness/history/arena.h"
#include "harness/history/secrets.h"
#include "proto/value.h"

#define TIME_NEVER INT64_MAX

enum {
    NO_NODE = -1,
    NODE_CLIENTS =
        -2, /* all clients, as the `node` or `peer` of a partition, link, reset or heal */
    HISTORY_MAX_NODES = 64,
    HISTORY_ID_SIZE = 41, /* a replication ID and its NUL */
};

/* Nodes and clients */

struct history_setting {
    const char *name;
    const char *value;
};

struct history_node {
    const char *name;
    const char *server; /* for people: "Redis 7.0.15". "" when unknown */
    bool is_sentinel;   /* so it holds no data, and has no role */
    ARRAY(struct history_setting) config;
};

struct history_client {
    const char *name;
};

/* Operations */

/*
 * One command. Record every command that a scenario or workload sends, MULTI, EXEC, SELECT, WAIT
 * and CONFIG SET included, each as an operation of its own and in the order sent. Leave out the
 * recorder's own INFO, TIME and dumps, and a command for which no connection could be made.
 */
struct history_operation {
    int client;
    int node;
    int connection; /* must change whenever this client connects to this node again */
    int db;         /* leave 0 if SELECT is recorded */
    const struct slice *args;
    size_t count;
    int64_t start;
    int64_t end;                    /* TIME_NEVER while the outcome is unknown */
    const struct resp_value *reply; /* NULL with an `end`: it succeeded */
};

/* A pub/sub message or a RESP3 push. The confirmation of a SUBSCRIBE is its reply instead. */
struct history_message {
    int client;
    int node;
    int connection;
    int64_t time;                   /* it had arrived by then */
    const struct resp_value *value; /* whole, such as ["message", "news", "hello"] */
};

/* The end of a client's connection, whichever side closed it. */
struct history_disconnect {
    int client;
    int node;
    int connection;
    int64_t start; /* it was still open then */
    int64_t end;
};

/* Faults, role changes, starts and exits */

enum event_kind {
    /* Each start, the first too, until the node answers. `peer` is the node that it starts as a
     * replica of, or NO_NODE. A node that has no start at all is a primary throughout. */
    EVENT_START,
    EVENT_KILL,
    EVENT_STOP,  /* a clean shutdown, also one that a client asked for */
    EVENT_CRASH, /* an exit that nobody asked for; `start` is when it was last seen alive */
    EVENT_POWER_LOSS,
    EVENT_PAUSE,
    EVENT_RESUME,
    EVENT_PROMOTE,
    EVENT_FOLLOW, /* `node` becomes a replica of `peer` */
    /* At `start` the node's wall clock is `offset_us` ahead of true time, and from then on gains
     * `drift_ppm`. It ends once the node shows the new time. Record a first offset at time 0.
     * With NODE_CLIENTS, it is the clock of the user's programs. */
    EVENT_CLOCK,
    EVENT_PARTITION, /* between `node` and `peer`, until healed */
    EVENT_LINK,      /* from `node` to `peer`, until healed or until the next one that way */
    EVENT_RESET,     /* the connections between `node` and `peer` are dropped, once */
    EVENT_HEAL,      /* between `node` and `peer`; everywhere if `node` is NO_NODE */
    EVENT_DISK_FAULT,
    EVENT_DISK_REPAIR,
    /* Writes that are not recorded one by one, to keys that start with `text`: a bulk load, or
     * with "" an outside program or a data file that a node starts from. Record it before they
     * begin. `node` may be NO_NODE. */
    EVENT_UNRECORDED,
    /* The recorder waited, from `start` to `end`, for replica `node` to catch up. */
    EVENT_CAUGHT_UP,
    EVENT_NOT_CAUGHT_UP,
    EVENT_DIVERGED,  /* the node's own alarm that it differs from its primary; `text` quotes it */
    EVENT_MOVE_SLOT, /* a Cluster moves the slot in `text` from `node` to `peer` */
    /* The scenario plays a replica or the primary of `node`. It may have said anything, so no check
     * applies to such a history. */
    EVENT_STAND_IN,
    EVENT_BAD_REPLY, /* the node sent a client what RESP does not allow; `text` says what */
    EVENT_KIND_COUNT,
};

/* All that is wrong with one direction of a link, not only what changed. Zeroes are sound. */
struct link_size {
    int64_t delay_us;
    int64_t rate; /* bytes a second */
    bool stall;
    bool cut;           /* a connection will be closed after some more bytes */
    int64_t lose_reply; /* this many commands will run, and lose their reply and connection */
};

struct history_event {
    enum event_kind kind;
    int node;
    int peer; /* ignored by the kinds that name none */
    int64_t start;
    int64_t end;
    int64_t offset_us;
    int64_t drift_ppm;
    int64_t offset;        /* that EVENT_CAUGHT_UP saw the replica reach, or 0 */
    struct link_size link; /* of EVENT_LINK */
    int64_t keys;          /* the most that EVENT_UNRECORDED made by its `end`, or 0 if not known */
    int64_t ttl_us;        /* the longest that it gave them, or 0 if some may have none */
    struct slice by;       /* who brought an EVENT_PROMOTE about, such as "s2 and s3", or empty */
    struct slice text;     /* details for people, such as "delay 200ms", or empty */
};

/* The replication stream, as the proxy sees it */

struct history_command {
    const struct slice *args;
    size_t count;
    int64_t offset;    /* the replication offset after its last byte */
    int64_t seen;      /* when the proxy had read all of it */
    int64_t delivered; /* the replica cannot have had all of it before this; or TIME_NEVER */
};

struct history_ack {
    int64_t time;
    int64_t offset;
};

/* One connection from a replica, from the primary's +FULLRESYNC or +CONTINUE on. */
struct history_link {
    int primary;
    int replica;
    bool full;
    char id[HISTORY_ID_SIZE]; /* from that reply, or else from the PSYNC */
    int64_t offset;           /* +FULLRESYNC's, or one less than the PSYNC asked for */
    int64_t start;            /* when the proxy read that reply, before passing it on */
    /* The history's own: */
    int64_t closed;
    int64_t unrecorded_from; /* when recording stopped at HISTORY_MAX_STREAM, or TIME_NEVER */
    ARRAY(struct history_command) commands;
    ARRAY(struct history_ack) acks;
    size_t delivered_count;
};

#define HISTORY_MAX_STREAM ((size_t)4000000)

/* Measurements */

/* One INFO. Take one of each node periodically, and at the end. -1 is "not known". */
struct history_sample {
    int node;
    int64_t start;
    int64_t end;
    bool is_replica;
    bool link_up;
    char id[HISTORY_ID_SIZE]; /* master_replid */
    int64_t offset;           /* master_repl_offset; on a replica, slave_repl_offset */
    int64_t link_down_seconds;
    int64_t replicas; /* that it lists as online */
    int64_t keys;     /* in all databases */
    int64_t expired_held;
    int64_t memory;
    int64_t memory_peak; /* since the node started */
    int64_t expired_keys;
    int64_t evicted_keys;
};

struct history_entry {
    int db;
    struct slice key;
    struct slice field; /* `data` is NULL in the row of the key itself */
    struct slice type;
    int64_t deadline_ms; /* Unix time; -1 for none, -2 if the server cannot tell */
    struct slice digest; /* of the value, or the value itself */
    /* Where it cannot tell: the deadline as worked out from the TTL, or 0, and how far out that
     * may be. */
    int64_t estimate_ms;
    int64_t estimate_error_ms;
};

/*
 * Every key of one node, in any order. Dump all nodes at the end of a run, once they have caught
 * up, and at will before that. Keys of a bulk load may be left out.
 *
 * A `stored` dump comes from DEBUG STORED-KEYS. Any other is what a client sees (SCAN, TYPE,
 * PEXPIRETIME and the value), and gives a hash an empty digest and then a row for each field, with
 * that field's value and deadline. A stream has a row for each fact about its groups, whose digest
 * is empty if the server does not tell. Digests are compared only between dumps of the same sort.
 */
struct history_dump {
    int node;
    int64_t start;
    int64_t end;
    bool stored;
    char id[HISTORY_ID_SIZE];
    int64_t offset;       /* before the first key was read */
    int64_t offset_after; /* after the last */
    ARRAY(struct history_entry) entries;
};

typedef ARRAY(size_t) operation_numbers;

struct history {
    /* The recorder sets these two itself. */
    int64_t epoch_us;       /* true Unix time at time 0, or 0 if that is not known */
    int64_t clock_error_us; /* how far a node's clock may be from what the events say, besides
                               rounding to milliseconds: HISTORY_PROCESS_CLOCK_ERROR, or 0 */

    /* If `has_leases`, the keys that match these globs are the locks, and no others are. */
    bool has_leases;
    ARRAY(struct slice) leases;

    ARRAY(struct history_node) nodes;
    ARRAY(struct history_client) clients;
    ARRAY(struct history_operation) operations;
    ARRAY(struct history_message) messages; /* those of one connection in order of arrival */
    ARRAY(struct history_disconnect) disconnects;
    ARRAY(struct history_event) events;
    ARRAY(struct history_link) links;
    ARRAY(struct history_sample) samples;
    ARRAY(struct history_dump) dumps;

    /* After history_trim, how many operations are gone, and the numbers that the first of the
     * others were given. Until then, an operation's number is its index. */
    size_t dropped;
    operation_numbers kept;

    size_t stream_count;
    struct secrets secrets; /* the passwords that were left out of the records */
    struct arena arena;
};

/* Real servers cache the time, for about a millisecond. */
#define HISTORY_PROCESS_CLOCK_ERROR INT64_C(3000)

void history_free(struct history *history);

/* A copy that lasts as long as the history, with the known passwords masked. */
struct slice history_copy_masked(struct history *history, struct slice text);

/* Replaces any earlier patterns. With a `count` of 0, no key is a lock. */
void history_set_leases(struct history *history, const struct slice *patterns, size_t count);

/* `server` may be NULL, and may be set later. */
int history_add_node(struct history *history, struct slice name, const char *server);
void history_set_server(struct history *history, int node, const char *server);
/* Every directive that the node is started with, other than addresses and paths. Of two with one
 * name, the later counts. */
void history_add_setting(struct history *history, int node, const char *name, const char *value);
int history_add_client(struct history *history, struct slice name);

/* Call before sending. Takes all but `end` and `reply`. Without history_complete, the outcome
 * stays unknown, as it should after a timeout or a lost connection. */
size_t history_invoke(struct history *history, const struct history_operation *operation);
/* Errors are replies too. */
void history_complete(struct history *history, size_t operation, int64_t end,
                      const struct resp_value *reply);

/* Gives all that a connection has said and heard, none of it before `since`, to another client. */
void history_set_client(struct history *history, int connection, int64_t since, int client);

void history_add_message(struct history *history, const struct history_message *message);
void history_add_disconnect(struct history *history, const struct history_disconnect *disconnect);

/* Where the end is not yet known, pass TIME_NEVER and call history_end_event later. */
size_t history_add_event(struct history *history, const struct history_event *event);
void history_end_event(struct history *history, size_t event, int64_t end);
/* "kill", "power_loss": as in history files. */
const char *history_event_name(enum event_kind kind);

/* Whether events of this kind are about a link, and so may name NODE_CLIENTS. */
bool history_is_link_event(enum event_kind kind);
/* A node's name, "clients" for NODE_CLIENTS, or "another server" for NO_NODE. */
const char *history_party_name(const struct history *history, int party);

/* Takes the fields before `closed`. */
size_t history_add_link(struct history *history, const struct history_link *link);
/* Each command of the stream in order, PING, SELECT and MULTI too, as soon as the proxy has read
 * it. Takes all but `delivered`. Commands on the keys of a bulk load are dropped here. */
void history_stream(struct history *history, size_t link, const struct history_command *command);
/* Call before writing to the replica the stream's bytes up to `offset`. */
void history_deliver(struct history *history, size_t link, int64_t offset, int64_t time);
/* Each REPLCONF ACK, when the proxy has read it and before passing it on. */
void history_ack(struct history *history, size_t link, int64_t offset, int64_t time);
void history_close_link(struct history *history, size_t link, int64_t time);

void history_add_sample(struct history *history, const struct history_sample *sample);

/* Takes all but `entries`. Add only a dump that was read to its end. */
size_t history_add_dump(struct history *history, const struct history_dump *dump);
void history_add_entry(struct history *history, size_t dump, const struct history_entry *entry);

/* Whether the key belongs to a bulk load. */
bool history_is_bulk_key(const struct history *history, struct slice key);

/* The latest time that any record mentions. */
int64_t history_duration(const struct history *history);
