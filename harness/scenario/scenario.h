/*
 * A scenario in memory: nodes, their settings, and steps.
 *
 * Nodes and steps are plain values, in which zero means "not given". Whatever they point to is
 * a literal or is owned by the scenario (see scenario_allocate), so they can be copied freely
 * for as long as that scenario lives.
 */
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "base/buffer.h"
#include "base/error.h"
#include "harness/check/rules.h"

enum {
    SCENARIO_MAX_BYTES = 1024 * 1024,
    SCENARIO_MAX_NODES = 32,
    SCENARIO_MAX_VARIANTS = 32,
    SCENARIO_MAX_SENTINELS = 9,
};

/* Nodes are known by their index in the scenario, and Sentinels take the indices after them. Both
 * are its members. A set of them is a uint32_t of these bits. */
#define NODE_BIT(node) (UINT32_C(1) << (node))
#define NODE_NONE SIZE_MAX
/* All clients, as one end of a link. As the owner of a clock, the user's programs. */
#define PARTY_CLIENTS (SIZE_MAX - 1)
/* Every node and the user's programs, as the owner of a clock. */
#define PARTY_ALL (SIZE_MAX - 2)

/* The clients, in a uint64_t of members' bits. */
#define CLIENTS_BIT (UINT64_C(1) << SCENARIO_MAX_NODES)

/* Ratios are parts per million, in variables whose names end in _ppm. */
#define MILLION INT64_C(1000000)

/* A number for which zero differs from "not given". */
struct optional {
    bool given;
    int64_t value;
};

#define GIVEN(number) ((struct optional){true, (number)})

struct setting {
    const char *name;  /* a directive, in lower case */
    const char *value; /* as CONFIG SET takes it */
    int line;
};

struct settings {
    const struct setting *items;
    size_t count;
};

/* A user's redis.conf. config_files_load fills in its settings. */
struct config_file {
    const char *path;
    struct settings settings;
};

struct clock_change {
    struct optional offset_us; /* from true time */
    struct optional drift_ppm;
};

struct scenario_node {
    const char *name;
    struct optional replicaof; /* a node */
    struct clock_change clock;
    struct settings config;
    struct config_file config_file;
    const char *server; /* a program to run in place of the run's own */
    const char *rdb;    /* a file to start from */
    int line;
};

struct command_line {
    const struct slice *args;
    size_t count;
};

enum piece_kind {
    PIECE_COMMAND,
    PIECE_RAW,
    PIECE_RDB, /* `bytes` are its records, without a header or an end */
};

struct piece {
    enum piece_kind kind;
    struct command_line command;
    struct slice bytes;
};

/* What a step writes to a link or a file. */
struct pieces {
    const struct piece *items;
    size_t count;
};

/* The end of a replication link that a step plays. */
enum link_side {
    SIDE_REPLICA,
    SIDE_PRIMARY,
};

enum expectation_kind {
    EXPECT_NOTHING, /* none was given */
    EXPECT_TEXT,
    EXPECT_NULL,
    EXPECT_LIST,
    EXPECT_ERROR, /* one that starts with `text` */
    EXPECT_RANGE,
    EXPECT_CONTAINS,
    EXPECT_NOT, /* anything but `items[0]` */
    EXPECT_ANY, /* of `items` */
};

struct expectation {
    enum expectation_kind kind;
    struct slice text;
    double min; /* infinite at an open end */
    double max;
    const struct expectation *items;
    size_t count;
};

/* Changes the bytes that flow from one node to another. What is not given stays as it was. */
struct link_change {
    size_t from;
    size_t to;
    struct optional delay_us;
    struct optional rate;       /* bytes a second; 0 lifts the limit */
    struct optional stall;      /* 1 or 0 */
    struct optional cut_after;  /* once: after this many more bytes, the connection is closed */
    struct optional lose_reply; /* of this many commands, along with their connections */
    bool reset;                 /* once: present connections fail at both ends */
};

/* The sides of a partition, each a set of members and perhaps CLIENTS_BIT. */
struct groups {
    const uint64_t *items;
    size_t count;
};

struct slot_move {
    const char *key; /* whose slot it is, unless that is given */
    struct optional slot;
    size_t to;
    struct optional finishes; /* unless it is given as 0 */
};

enum disk_fault {
    DISK_OK,
    DISK_FULL,
    DISK_SYNC_FAILS,
    DISK_SOME_SYNCS_FAIL,
    DISK_SHORT_WRITES,
    DISK_SNAPSHOTS_FAIL,
    DISK_SLOW,
};

/* A slow disk works, and is never slow enough to excuse anything. */
static inline bool disk_is_broken(enum disk_fault fault)
{
    return fault != DISK_OK && fault != DISK_SLOW;
}

/* What can happen to the files of a node that is down. */
enum alteration {
    ALTER_JOIN_AOF,
    ALTER_PAD_AOF,
    ALTER_ANNOTATE_AOF,
    ALTER_ANNOTATE_RDB,
    ALTER_AGE_RDB,
    ALTER_EMPTY_RDB, /* this and the rest lose data */
    ALTER_CUT_SNAPSHOT,
    ALTER_FLIP_SNAPSHOT,
    ALTER_REMOVE_BASE,
    ALTER_REMOVE_INCREMENT,
    ALTER_GARBLE_INCREMENT,
    ALTER_ZERO_INCREMENT,
    ALTER_MISSPELL_COMMAND,
    ALTER_TEAR_INCREMENT,
    ALTER_CUT_MANIFEST,
};

static inline bool alteration_loses_data(enum alteration alteration)
{
    return alteration >= ALTER_EMPTY_RDB;
}

struct fill_plan {
    size_t at;
    int64_t keys;
    int64_t fields; /* makes each key a hash of this many fields */
    const char *prefix;
    int64_t size; /* of each value, in bytes */
    int64_t ttl_us;
    int64_t jitter_ppm;
    bool is_fixed; /* --scale leaves it alone */
};

enum workload_kind {
#define WORKLOAD(id, name) WORKLOAD_##id,
#include "harness/scenario/workload_table.h"
};

/* Each kind has its own defaults for the fields that are zero. */
struct workload_plan {
    enum workload_kind kind;
    int64_t duration_us;
    int64_t clients;
    int64_t keys;
    int64_t ttl_us;
    int64_t rate; /* operations a second, by all the clients together */
    int64_t wait; /* how many replicas each write waits for, with WAIT */
};

/* Beside each kind, the fields of `struct step` that it uses. */
enum step_kind {
#define STEP(id, ...) STEP_##id,
#include "harness/scenario/step_table.h"
    STEP_KIND_COUNT,
};

struct step {
    enum step_kind kind;
    int line;          /* in the scenario's file, or 0 */
    const char *say;   /* narration, shown before the step */
    uint32_t variants; /* a bit for each variant that runs the step; none means all */
    bool may_fail;     /* the run goes on if it does */

    size_t node;
    uint32_t nodes;
    bool has_clients; /* among `nodes` or `groups`, in a partition or a heal */
    const char *text;
    const char *client;
    struct expectation expect;
    bool is_scaled; /* the numbers in `expect` follow --scale */
    int64_t within_us;
    bool is_inline;        /* the command goes as a line of text, as from telnet */
    struct optional waits; /* for the reply or the loading, unless it is given as 0 */
    union {
        struct command_line command;
        int64_t duration_us;
        struct clock_change clock;
        struct link_change link;
        struct groups groups;
        struct slot_move move;
        enum disk_fault disk;
        enum alteration alteration;
        struct optional disk_calls; /* that the node makes before it ends */
        size_t upstream;
        struct {
            bool is_planned;
            bool is_forced;
        };
        struct {
            struct pieces pieces;
            enum link_side side;
            bool skips;
            bool appends;
        };
        bool is_background;
        struct fill_plan fill;
        struct workload_plan workload;
    };
};

/* What not every server has. */
enum feature {
    FEATURE_NONE,
    FEATURE_REDIS_7,
    FEATURE_FIELD_TTLS,
    FEATURE_HSETEX,
    FEATURE_IFEQ,
    FEATURE_TRACKING,
    FEATURE_RDB,
    FEATURE_LAPSE,
    FEATURE_SIMULATOR,
    FEATURE_TIMINGS, /* which a real server on virtual time lacks */
    FEATURE_COUNT,
};

/* As `needs` takes them. Ends with NULL. */
extern const char *const feature_names[FEATURE_COUNT + 1];

enum topology {
    TOPOLOGY_REPLICATION,
    TOPOLOGY_CLUSTER, /* each node without `replicaof` begins a shard */
};

struct variant {
    const char *name;
    struct settings config;
};

/* A finding that must occur. */
struct listed_anomaly {
    enum check_id check;
    struct slice key; /* a glob pattern; `data` is NULL for any key or none */
};

struct scenario {
    const char *name;
    const char *path; /* for messages; NULL for one that was made in memory */
    const char *about;
    const char *conformance; /* of a plan: the name of the built-in scenario that it is, or NULL */
    struct settings config;  /* of every node */
    struct config_file config_file;
    enum feature needs;
    enum topology topology;

    struct optional seed;    /* for a run that is given none */
    struct optional date_us; /* true Unix time at the start */
    int64_t sample_us;
    ARRAY(struct scenario_node) nodes;
    ARRAY(struct scenario_node) sentinels; /* each with only a name, a clock, config and a server */
    ARRAY(struct variant) variants;
    ARRAY(struct step) steps;
    const struct listed_anomaly *anomalies;
    size_t anomaly_count;
    struct rules rules;
    ARRAY(void *) owned;
};

/* Zeroed memory, and copies of text, that last as long as the scenario. */
void *scenario_allocate(struct scenario *scenario, size_t count, size_t size);
const char *scenario_keep(struct scenario *scenario, struct slice text);

/* Adds or replaces a directive. Earlier copies of `settings` do not change. */
void scenario_set(struct scenario *scenario, struct settings *settings, const char *name,
                  const char *value);

/* The value of the last directive of that name. */
const char *settings_value(struct settings settings, const char *name, const char *otherwise);

/* Where `path` leads from the folder of `file`. The scenario owns the result. */
const char *path_beside(struct scenario *scenario, const char *file, const char *path);

/* Splits a command as redis-cli does. False if it is empty or its quotes do not match. */
bool scenario_split_command(struct scenario *scenario, struct slice line,
                            struct command_line *command);

/* A scenario with arrays of its own, to edit. It must not outlive `original`. */
struct scenario scenario_borrow(const struct scenario *original);
void scenario_free(struct scenario *scenario);

/* Adds s1, s2 and so on. */
void scenario_add_sentinels(struct scenario *scenario, size_t count);

static inline size_t scenario_member_count(const struct scenario *scenario)
{
    return scenario->nodes.count + scenario->sentinels.count;
}

static inline bool scenario_is_sentinel(const struct scenario *scenario, size_t member)
{
    return member >= scenario->nodes.count && member < scenario_member_count(scenario);
}

const struct scenario_node *scenario_member(const struct scenario *scenario, size_t member);
const char *scenario_member_name(const struct scenario *scenario, size_t member);

static inline bool scenario_is_cluster(const struct scenario *scenario)
{
    return scenario->topology == TOPOLOGY_CLUSTER;
}

/* The nodes without `replicaof`. */
size_t scenario_shard_count(const struct scenario *scenario);
/* Counts from 0, in the order of those nodes. */
size_t scenario_shard_of(const struct scenario *scenario, size_t node);
/* Whether the servers choose their own primaries, and so tell each other of their addresses. */
bool scenario_has_elections(const struct scenario *scenario);

/* Reads YAML. Errors start with "path:line". Free the scenario even on failure. */
bool scenario_parse(struct scenario *scenario, const char *path, struct slice yaml,
                    struct error *error);

/* Refuses steps that cannot work in the order given, such as starting a node that runs, or
 * sending to one that was killed. scenario_parse calls it. */
bool scenario_validate(const struct scenario *scenario, struct error *error);

/* Appends YAML that scenario_parse reads back as the same scenario. */
void scenario_write(const struct scenario *scenario, struct buffer *out);

/* These append the forms that a scenario's author would type. */
void command_line_append(struct buffer *out, struct command_line command);
void expectation_append(struct buffer *out, const struct expectation *expectation);

/* Appends the bytes. On a link, an RDB comes after its length. */
void pieces_encode(struct buffer *out, struct pieces pieces, bool is_for_link);

bool step_is_in_variant(const struct step *step, size_t variant);
/* Whether it gets an answer from one node. */
bool step_asks(const struct step *step);
/* Whether it breaks or mends a link between the clients and a node. */
bool step_names_clients(const struct step *step);
/* Whether it sends a SHUTDOWN that is meant to work. */
bool step_shuts_down(const struct step *step);
/* Puts "path:line" before the message, as far as they are known. Always false. */
bool scenario_locate(const struct scenario *scenario, int line, struct error *error);
