/* The keys that steps take. */
#include "base/clock.h"
#include "harness/model/slot.h"
#include "harness/scenario/format.h"

#define YEAR (365 * 86400 * SECOND)
#define MAX_KEYS INT64_C(100000000)

#define IN_STEP(member) offsetof(struct step, member)
#define IN_LINK(member) offsetof(struct link_change, member)
#define IN_FILL(member) offsetof(struct fill_plan, member)
#define IN_MOVE(member) offsetof(struct slot_move, member)
#define IN_WORKLOAD(member) offsetof(struct workload_plan, member)
#define RANGE(of_unit, low, high) .unit = &(of_unit), .min = (low), .max = (int64_t)(high)
#define REQUIRED .is_required = true
#define FIELDS(...) ((const struct field[]){__VA_ARGS__, {0}})

#define AT "at", &type_node, IN_STEP(node), "The node to ask", REQUIRED
#define CLIENT "client", &type_text, IN_STEP(client), .help = "A name for the connection to use"
#define EXPECT(what) "expect", &type_expectation, IN_STEP(expect), .help = (what)
#define WITHIN(what) "within", &type_number, IN_STEP(within_us), what, RANGE(unit_duration, 1, YEAR)
#define SCALED "scaled", &type_flag, IN_STEP(is_scaled), .help = "Numbers in expect follow --scale"
#define ON_NODE(keyword, help)                                                                     \
    keyword, .fields = FIELDS({keyword, &type_node, IN_STEP(node), help, REQUIRED})
#define ENDING(keyword, help)                                                                      \
    keyword, .fields = FIELDS({keyword, &type_node, IN_STEP(node), help, REQUIRED},                \
                              {"after_disk_calls", &type_optional, IN_STEP(disk_calls),            \
                               "Let it change its disk this many times first, within a second",    \
                               RANGE(unit_count, 0, MILLION)})
#define LOOKING(keyword, help)                                                                     \
    keyword, .fields = FIELDS({AT}, {keyword, &type_text, IN_STEP(text), help, REQUIRED},          \
                              {EXPECT("What must be found")},                                      \
                              {WITHIN("Repeat until the expectation holds, for this long")})
#define SIDE                                                                                       \
    "as", &type_choice, IN_STEP(side), "Which end of the link Lapse plays", .choices = side_names

static const char *const side_names[] = {
    [SIDE_REPLICA] = "replica", [SIDE_PRIMARY] = "primary", NULL};

const char *const disk_fault_names[] = {
    [DISK_OK] = "ok",
    [DISK_FULL] = "full",
    [DISK_SYNC_FAILS] = "sync_fails",
    [DISK_SOME_SYNCS_FAIL] = "some_syncs_fail",
    [DISK_SHORT_WRITES] = "short_writes",
    [DISK_SNAPSHOTS_FAIL] = "snapshots_fail",
    [DISK_SLOW] = "slow",
    NULL,
};

const char *const alteration_names[] = {
    [ALTER_JOIN_AOF] = "join_aof",
    [ALTER_PAD_AOF] = "pad_aof",
    [ALTER_ANNOTATE_AOF] = "annotate_aof",
    [ALTER_ANNOTATE_RDB] = "annotate_rdb",
    [ALTER_AGE_RDB] = "age_rdb",
    [ALTER_EMPTY_RDB] = "empty_rdb",
    [ALTER_CUT_SNAPSHOT] = "cut_snapshot",
    [ALTER_FLIP_SNAPSHOT] = "flip_snapshot",
    [ALTER_REMOVE_BASE] = "remove_base",
    [ALTER_REMOVE_INCREMENT] = "remove_increment",
    [ALTER_GARBLE_INCREMENT] = "garble_increment",
    [ALTER_ZERO_INCREMENT] = "zero_increment",
    [ALTER_MISSPELL_COMMAND] = "misspell_command",
    [ALTER_TEAR_INCREMENT] = "tear_increment",
    [ALTER_CUT_MANIFEST] = "cut_manifest",
    NULL,
};

const char *const workload_kind_names[] = {
#define WORKLOAD(id, name) #name,
#include "harness/scenario/workload_table.h"
    NULL,
};

const struct field clock_fields[] = {
    {"offset", &type_optional, offsetof(struct clock_change, offset_us), "From true time",
     RANGE(unit_offset, -30 * YEAR, 30 * YEAR)},
    {"drift", &type_optional, offsetof(struct clock_change, drift_ppm),
     "How much faster than true time it runs", RANGE(unit_percent, -MILLION, 100 * MILLION)},
    {0},
};

static const struct field link_fields[] = {
    {"from", &type_party, IN_LINK(from), "The node that sends the bytes, or clients", REQUIRED},
    {"to", &type_party, IN_LINK(to), "The node that receives them, or clients", REQUIRED},
    {"delay", &type_optional, IN_LINK(delay_us), "How long each byte is held",
     RANGE(unit_duration, 0, YEAR)},
    {"rate", &type_optional, IN_LINK(rate), "Bytes a second; 0 lifts the limit",
     RANGE(unit_rate, 0, 16 * GIB)},
    {"stall", &type_switch, IN_LINK(stall), .help = "Hold every byte"},
    {"cut_after", &type_optional, IN_LINK(cut_after),
     "Close the connection after this many more bytes", RANGE(unit_bytes, 0, 1024 * GIB)},
    {"lose_reply", &type_optional, IN_LINK(lose_reply),
     "Let this many commands on keys run, and break each one's connection before its reply",
     RANGE(unit_count, 0, MILLION)},
    {"reset", &type_flag, IN_LINK(reset), .help = "Break the connection now"},
    {0},
};

static const struct field fill_fields[] = {
    {"at", &type_node, IN_FILL(at), "The node to load", REQUIRED},
    {"keys", &type_number, IN_FILL(keys), "How many keys", RANGE(unit_count, 1, MAX_KEYS)},
    {"fields", &type_number, IN_FILL(fields), "Make each key a hash of this many fields",
     RANGE(unit_count, 1, MAX_KEYS)},
    {"prefix", &type_text, IN_FILL(prefix), .help = "How the keys' names start"},
    {"size", &type_number, IN_FILL(size), "Bytes in each value", RANGE(unit_bytes, 1, 64 * MIB)},
    {"ttl", &type_number, IN_FILL(ttl_us), "Each key's time to live",
     RANGE(unit_duration, MILLISECOND, 30 * YEAR)},
    {"jitter", &type_number, IN_FILL(jitter_ppm), "How far the TTLs are spread",
     RANGE(unit_percent, 0, MILLION)},
    {"fixed", &type_flag, IN_FILL(is_fixed), .help = "Keep this size whatever --scale is"},
    {0},
};

static const struct field workload_fields[] = {
    {"kind", &type_choice, IN_WORKLOAD(kind), "What the clients do", REQUIRED,
     .choices = workload_kind_names},
    {"clients", &type_number, IN_WORKLOAD(clients), "How many run at once",
     RANGE(unit_count, 1, 1000)},
    {"for", &type_number, IN_WORKLOAD(duration_us), "How long they run", REQUIRED,
     RANGE(unit_duration, MILLISECOND, YEAR)},
    {"keys", &type_number, IN_WORKLOAD(keys), "How many keys they share",
     RANGE(unit_count, 1, MILLION)},
    {"ttl", &type_number, IN_WORKLOAD(ttl_us), "The keys' time to live",
     RANGE(unit_duration, MILLISECOND, YEAR)},
    {"rate", &type_number, IN_WORKLOAD(rate), "Operations a second, by all clients together",
     RANGE(unit_count, 1, MILLION)},
    {"wait", &type_number, IN_WORKLOAD(wait), "How many replicas each write waits for",
     RANGE(unit_count, 0, SCENARIO_MAX_NODES)},
    {0},
};

static const struct field send_fields[] = {
    {AT},
    {"send", &type_command, IN_STEP(command), "A command, as redis-cli takes it", REQUIRED},
    {EXPECT("The reply that must come")},
    {CLIENT},
    {"wait", &type_switch, IN_STEP(waits),
     .help = "With false, go on and leave the reply to `receive`"},
    {"inline", &type_flag, IN_STEP(is_inline), .help = "Send it as a line of text, as telnet does"},
    {WITHIN("Repeat until the expectation holds, for this long")},
    {SCALED},
    {0},
};

static const struct field receive_fields[] = {
    {AT},
    {"receive", &type_expectation, IN_STEP(expect),
     "Take the client's next reply, message or push, which must match as for `expect`", REQUIRED},
    {CLIENT},
    {WITHIN("How long to wait for it; 10 s by default")},
    {0},
};

static const struct field tell_fields[] = {
    {AT},
    {SIDE},
    {CLIENT},
    {"tell", &type_pieces, IN_STEP(pieces),
     "Send commands, raw bytes or an RDB, as the node's replica or primary", REQUIRED},
    {0},
};

static const struct field hear_fields[] = {
    {AT},
    {SIDE},
    {CLIENT},
    {"hear", &type_expectation, IN_STEP(expect),
     "Take what the node next sends on that link, which must match as for `expect`", REQUIRED},
    {"skip", &type_flag, IN_STEP(skips), .help = "Pass over what does not match"},
    {WITHIN("How long to wait for it; 10 s by default")},
    {0},
};

static const struct field write_file_fields[] = {
    {AT},
    {"write_file", &type_text, IN_STEP(text), "Write this file, while the node is down", REQUIRED},
    {"contents", &type_pieces, IN_STEP(pieces), "Commands, raw bytes or an RDB", REQUIRED},
    {"append", &type_flag, IN_STEP(appends), .help = "Add them to what the file holds"},
    {0},
};

static const struct field failover_fields[] = {
    {"failover", &type_node_set, IN_STEP(nodes),
     "Kill the primary, promote whichever of these replicas is furthest on, and repoint the rest",
     REQUIRED},
    {"planned", &type_flag, IN_STEP(is_planned),
     .help = "Hand over with FAILOVER instead, which loses nothing"},
    {"force", &type_flag, IN_STEP(is_forced),
     .help = "With `planned`, hand over after 100 ms even if the replica is behind"},
    {0},
};

static const struct field move_fields[] = {
    {"key", &type_text, IN_MOVE(key), .help = "A key of the slot"},
    {"slot", &type_optional, IN_MOVE(slot), "Or its number", RANGE(unit_count, 0, SLOT_COUNT - 1)},
    {"to", &type_node, IN_MOVE(to), "A node of the shard that is to have it", REQUIRED},
    {"finish", &type_switch, IN_MOVE(finishes),
     .help = "With false, only mark it as moving, and leave its keys for a later `move_slot`"},
    {0},
};

static const struct field info_fields[] = {
    {AT},
    {"info", &type_text, IN_STEP(text), "A field of INFO", REQUIRED},
    {EXPECT("The value that it must have")},
    {WITHIN("Repeat until the expectation holds, for this long")},
    {SCALED},
    {0},
};

static const struct field sync_fields[] = {
    {"sync", &type_node_set, IN_STEP(nodes), "Wait until these replicas have caught up", REQUIRED},
    {WITHIN("How long to wait")},
    {0},
};

static const struct field exec_fields[] = {
    {"exec", &type_text, IN_STEP(text), "Run a shell command against the cluster", REQUIRED},
    {EXPECT("Its exit status; 0 by default")},
    {WITHIN("How long it may take")},
    {"background", &type_flag, IN_STEP(is_background),
     .help = "Run beside the steps that follow; the run waits for it at the end"},
    {0},
};

const struct step_form step_forms[STEP_KIND_COUNT] = {
#define STEP(id, action, cue, ...) {__VA_ARGS__},
#include "harness/scenario/step_table.h"
};

const struct field common_step_fields[] = {
    {"say", &type_text, IN_STEP(say), .help = "Narration, shown before the step"},
    {"only", &type_variant_set, IN_STEP(variants), .help = "The variants that run the step"},
    {"may_fail", &type_flag, IN_STEP(may_fail), .help = "Go on if the step fails"},
    {0},
};
