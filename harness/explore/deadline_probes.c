/* Probes of keys that are due, but still stored. */
#include <inttypes.h>

#include "harness/explore/fault_steps.h"
#include "harness/explore/probes.h"

/* The workloads seldom bring two keys, or two commands, into just these states. */
static const char *const corner_cases[] = {
    "SET due kept KEEPTTL",
    "SELECT 11; SET due moved; MOVE due 12; SELECT 12",
    "SET other copied; COPY other due",
    "SET other renamed; RENAMENX other due",
    "SELECT 11; DEL due; SELECT 12; MOVE due 11; SELECT 11",
    "SWAPDB 11 12; SELECT 11",
    "SET due here; SELECT 11; SET due there; WATCH due; SWAPDB 11 12; MULTI; DEL other; EXEC",
    "SET due here; WATCH due; PEXPIRE due 60000; MULTI; DEL other; EXEC",
    "SET due same; PEXPIREAT due 4102444800000; PEXPIREAT due 4102444800000 GT",
    "SET due same; PEXPIREAT due 4102444800000; PEXPIREAT due 4102444800000 LT",
    "DEL due; RPUSH due only; PEXPIRE due 9000; LMOVE due due LEFT RIGHT",
    "DEL due; SADD due only; PEXPIRE due 9000; SMOVE due due only",
    "SET due same PX 9000; RENAME due due",
    "WATCH due; MULTI; DEL other; EXEC",
    /* These write nothing but zeroes, and still make or grow the key. */
    "BITFIELD due SET u8 80 0",
    "SET due short; SETBIT due 99 0",
    "APPEND due \"\"",
    "SET due \"\" PX 9000; APPEND due tail",
    "WATCH due; EXISTS due; MULTI; DEL other; EXEC",
    "WATCH due; MULTI; DEL other; DISCARD; SET due new; MULTI; DEL other; EXEC",
    "SET due kept PX 9000; MULTI; PERSIST due; EXPIRE due; EXEC",
    "DEL other; RPUSH other due; SORT other BY nosort GET *",
    "DEL other; RPUSH other due; SORT other BY nosort GET * STORE sorted; LRANGE sorted 0 -1",
    "DEL due; HSET due f 1; PEXPIRE due 9000; HDEL due f; HSET due g 2",
    "SET due same PX 9000; SET due wrong EX 0; GETEX due PX -1; EXPIRE due 5 NX GT",
    "SET due held PX 9000; SET due late NX PXAT 1; PEXPIREAT due 1 GT; PEXPIRE due 0 NX",
    /* Time stands still in a script or a transaction, however long it takes. */
    ("EVAL \"redis.call('set',KEYS[1],'brief','px',1) " DAWDLE
     " return redis.call('get',KEYS[1])\" 1 due"),
    ("MULTI; SET due brief PX 1; EVAL \"" DAWDLE "\" 1 due; GET due; EXEC"),
};

/* A server may look keys up in another way for a client in each of these modes. */
static void change_mode(struct planner *planner, size_t node, const char *client)
{
    static const char *const modes[] = {"CLIENT NO-TOUCH ON", "CLIENT NO-TOUCH OFF",
                                        "CLIENT NO-EVICT ON", "HELLO 3", "HELLO 2"};
    if (planner_maybe(planner, 0.5)) {
        planner_send_as(planner, node, client, PLANNER_ONE_OF(planner, modes));
    }
}

void probe_corner_cases(struct planner *planner)
{
    size_t node = planner->situation.primary;
    change_mode(planner, node, "roamer");
    planner_send(planner, node, "DEBUG SET-ACTIVE-EXPIRE 0");
    for (int round = 0; round < 5; round++) {
        planner_send_in(planner, node, 12, "SET due old PX 5");
        planner_sleep(planner, 10, 40);
        planner_send_each(planner, node, "roamer", PLANNER_ONE_OF(planner, corner_cases));
        planner_send_each(planner, node, "roamer", "PTTL due; GET due");
    }
    planner_send(planner, node, "DEBUG SET-ACTIVE-EXPIRE 1");
}

#define READ_LATE "redis.call('get',KEYS[1]) "
#define UNDONE                                                                                     \
    "EVAL \"redis.call('set',KEYS[2],'undone') " READ_LATE OUTGROW_MEMORY "\" 2 late other"

/* Each reaps the key `late` in passing, and then has nothing of its own to send on. */
static const char *const passing_looks[] = {
    "EVAL \"redis.set_repl(redis.REPL_NONE) " READ_LATE "\" 1 late",
    "EVAL \"" READ_LATE "return redis.call('nonesuch')\" 1 late",
    "EVAL_RO \"" READ_LATE "\" 1 late",
    "WATCH late; UNWATCH",
    "MULTI; GET late; INCRBY late nonsense; EXEC",
    "RENAME late other",
    "SCAN 0 MATCH late COUNT 1000; KEYS late; RANDOMKEY",
    "OBJECT ENCODING late",
};

/* Only lapse-server undoes a script, and tells its replicas of the keys that a reload drops. */
static const char *const own_passing_looks[] = {(LIMIT_MEMORY "; " UNDONE), "DEBUG RELOAD"};

/* A copy that did not hear of the deletion cannot take the list. */
void probe_passing_look(struct planner *planner)
{
    size_t node = planner->situation.primary;
    bool is_own = planner->venue == VENUE_SIMULATOR && planner_maybe(planner, 0.25);
    planner_send(planner, node, "DEBUG SET-ACTIVE-EXPIRE 0");
    planner_send_in(planner, node, 8, "SET late old PX 5");
    planner_sleep(planner, 10, 40);
    planner_send_each(planner, node, "roamer",
                      is_own ? PLANNER_ONE_OF(planner, own_passing_looks)
                             : PLANNER_ONE_OF(planner, passing_looks));
    planner_send_in(planner, node, 8, "RPUSH late new");
    if (is_own) {
        planner_send(planner, node, "CONFIG SET script-memory-limit 1gb");
    }
    planner_send(planner, node, "DEBUG SET-ACTIVE-EXPIRE 1");
}

static const char *const hidden_keys[] = {
    "SET hidden text PX 400",
    "SADD hidden one; PEXPIRE hidden 400",
    "HSET hidden f 1; HPEXPIRE hidden 400 FIELDS 1 f",
    "HSET hidden f 1 g 2; HPEXPIRE hidden 400 FIELDS 1 f",
    ("HSET hidden g 2; EVAL \"for i=1,70 do redis.call('hset',KEYS[1],i,i) "
     "redis.call('hpexpire',KEYS[1],400,'fields',1,i) end\" 1 hidden"),
};

static const char *const looks_at_hidden_keys[] = {
    "RANDOMKEY; KEYS *; SCAN 0",
    "KEYS hidden; SCAN 0 MATCH hidden; SCAN 0 TYPE hash; SCAN 0 TYPE string",
    "RANDOMKEY; EXISTS hidden; TYPE hidden; TOUCH hidden; PTTL hidden",
    "HLEN hidden; HGETALL hidden; HRANDFIELD hidden 2; HSCAN hidden 0; HSTRLEN hidden f",
    "MGET hidden; SUNION hidden; DUMP hidden; OBJECT ENCODING hidden",
    "SORT_RO pointer BY nosort GET * GET *->f; SORT_RO hidden ALPHA",
    "HEXISTS hidden f; HKEYS hidden; HVALS hidden; HMGET hidden f g; HTTL hidden FIELDS 1 f",
};

/* While the primary is paused, neither it nor a replica deletes anything. */
void probe_hidden_keys(struct planner *planner)
{
    size_t primary = planner->situation.primary;
    size_t node = planner_pick_victim(planner);
    planner_send_in(planner, primary, 10, "DEL hidden pointer");
    planner_send_as(planner, primary, "roamer", "RPUSH pointer hidden");
    planner_send_each(planner, primary, "roamer", PLANNER_ONE_OF(planner, hidden_keys));
    planner_send(planner, primary, "CLIENT PAUSE 1000 WRITE");
    planner_sleep(planner, 50, 200);
    change_mode(planner, node, "watcher");
    planner_send_each(planner, node, "watcher", "SELECT 10; WATCH hidden");
    planner_sleep(planner, 400, 700);
    if (planner_maybe(planner, 0.5)) {
        planner_send_as(planner, node, "watcher", "WATCH hidden");
    }
    planner_send_each(planner, node, "watcher", "MULTI; EXISTS hidden; EXEC");
    for (int looks = 0; looks < 3; looks++) {
        planner_send_each(planner, node, "watcher", PLANNER_ONE_OF(planner, looks_at_hidden_keys));
    }
}

/* Of the keys `lent` and `lent-hash`, which are the primary's. */
static const char *const local_deadlines[] = {
    "PEXPIRE lent 300",
    "GETEX lent PX 300",
    "PEXPIRE lent-hash 300",
    "HPEXPIRE lent-hash 300 FIELDS 1 f",
};

/* Each leaves in database 6 only what is due soon. */
static const char *const unread_keys[] = {
    "SET unread own PX 300",
    "SET unread own; PEXPIRE unread 300",
    "SET unread own PX 9000; PEXPIRE unread 300",
    "SET scratch own PX 300; RENAME scratch unread",
    "SET scratch own PX 300; COPY scratch unread",
    "SET unread own PX 300; COPY unread scratch; DEL unread",
    "SELECT 5; SET unread own PX 300; MOVE unread 6; SELECT 6",
    "SET unread 1 PX 300; INCR unread",
    "SET unread own PX 300; SET unread again KEEPTTL",
    "RPUSH unread a; PEXPIRE unread 300; RPUSH unread b",
    "HSET unread f 1 g 2; PEXPIRE unread 300; HPEXPIRE unread 100 FIELDS 1 f",
    "HSET unread f 1; PEXPIRE unread 600000; HPEXPIRE unread 300 FIELDS 1 f",
    "SET unread own; GETEX unread PX 300",
    "HSET unread f 1 g 2; HPEXPIRE unread 100 FIELDS 1 f; HPEXPIRE unread 300 FIELDS 1 g",
    ("SELECT 5; SET distant own PX 60000; SELECT 7; SET distant own PX 60000; SELECT 6; "
     "SET unread own PX 300"),
};

void probe_unread_key(struct planner *planner)
{
    size_t replica = planner_pick(planner, planner_replicas(planner) & planner_running(planner));
    bool is_local = planner_has_setting(planner, "replica-read-only") && replica != NODE_NONE;
    size_t node = is_local ? replica : planner->situation.primary;
    planner_send(planner, node, "DEBUG SET-ACTIVE-EXPIRE 1");
    planner_send_in(planner, node, 6, "DEL unread scratch");
    planner_send_each(planner, node, "roamer", PLANNER_ONE_OF(planner, unread_keys));
    if (is_local && planner_maybe(planner, 0.3)) {
        planner_send(planner, node, "CONFIG SET replica-read-only yes");
    } else if (is_local && planner_maybe(planner, 0.3)) {
        size_t upstream = planner_pick(planner, planner_running(planner) & ~NODE_BIT(node));
        if (upstream != NODE_NONE) {
            planner_follow(planner, node, upstream);
        }
    }
    planner_sleep(planner, 1500, 6000);
    planner_send_in(planner, node, 6, "DBSIZE");
    if (is_local) {
        planner_send(planner, node, "CONFIG SET replica-read-only no");
    }
}

/* Each leaves the hash under its name. Whichever deadlines they leave are soon, or far away. */
static const char *const deadline_edits[] = {
    "PEXPIRE edited 200",
    "PEXPIRE edited 900",
    "PEXPIRE edited 600000",
    "PERSIST edited",
    "PEXPIREAT edited 4102444800000; PERSIST edited; PEXPIREAT edited 4102444800000",
    "HPEXPIRE edited 500 FIELDS 1 f",
    "HPEXPIRE edited 700 FIELDS 2 f g",
    "HPEXPIRE edited 600000 FIELDS 1 f",
    "HPEXPIRE edited 600000 FIELDS 1 g",
    "HPERSIST edited FIELDS 1 f",
    "HSET edited f 3",
    "HDEL edited f",
    "RENAME edited scratch; RENAME scratch edited",
    "COPY edited scratch REPLACE; RENAME scratch edited",
    "MOVE edited 5; SELECT 5; MOVE edited 6; SELECT 6",
};

void probe_edited_deadlines(struct planner *planner)
{
    size_t node = planner->situation.primary;
    planner_send(planner, node, "DEBUG SET-ACTIVE-EXPIRE 1");
    planner_send_in(planner, node, 6, "DEL edited");
    planner_send_as(planner, node, "roamer", "HSET edited f 1 g 2");
    for (int edits = 0; edits < 6; edits++) {
        planner_send_each(planner, node, "roamer", PLANNER_ONE_OF(planner, deadline_edits));
    }
    planner_sleep(planner, 16000, 20000);
}

static const char *const writes_to_a_due_field[] = {
    "HDEL own f",     "HGETDEL own FIELDS 1 f", "HPERSIST own FIELDS 1 f",
    "HSETNX own f 3", "HINCRBY own f 1",
};

/* The primary takes the key over, and lifts its deadline while the link is held. */
void probe_local_key(struct planner *planner)
{
    size_t primary = planner->situation.primary;
    size_t node = planner_pick_follower(planner, primary);
    if (node == NODE_NONE) {
        return;
    }
    planner_send_each(planner, node, "borrower", "HSET own f 1 g 2; HPEXPIRE own 5 FIELDS 1 f");
    planner_sleep(planner, 10, 20);
    planner_send_each(planner, node, "borrower", PLANNER_ONE_OF(planner, writes_to_a_due_field));
    planner_send(planner, node, "SET local own PX 700");
    planner_send(planner, node, "SET scratch own PX 700");
    planner_send(planner, primary, "SET local shared PX 900");
    planner_send_each(planner, primary, "lender", "SET lent shared; HSET lent-hash f 1");
    planner_sleep(planner, 50, 200);
    planner_send_each(planner, node, "borrower", PLANNER_ONE_OF(planner, local_deadlines));
    /* An edit that keeps the primary's deadline leaves the key the primary's. */
    if (planner_maybe(planner, 0.3)) {
        planner_send(planner, node, "%s",
                     planner_maybe(planner, 0.5) ? "SET local edited KEEPTTL"
                                                 : "APPEND local edited");
    }
    planner_add(planner,
                (struct step){.kind = STEP_LINK, .link = {primary, node, .stall = GIVEN(1)}});
    planner_send(planner, primary, "PERSIST local");
    planner_send(planner, node, "SET distant own PX 60000");
    planner_sleep(planner, 1000, 2000);
    planner_send(planner, node, "EXISTS local");
    planner_heal_links(planner);
    planner_sleep(planner, 1000, 2000);
    planner_send(planner, node, "MGET local scratch");
    /* The faults that follow may give it another primary before this is due. */
    planner_send(planner, node, "SET lasting own PX %" PRId64, planner_size(planner, 1600, 12800));
}

/* Its files must keep the two kinds of deadline apart. It comes back cut off from the PERSIST. */
void probe_local_key_in_file(struct planner *planner)
{
    size_t primary = planner->situation.primary;
    size_t node = planner_pick_follower(planner, primary);
    if (node == NODE_NONE) {
        return;
    }
    planner_send_in(planner, primary, 7, "SET lent shared PX 1500");
    planner_sleep(planner, 50, 200);
    planner_send_in(planner, node, 6, "SET lasting own PX 1000");
    planner_send(planner, node, "SAVE");
    planner_add(planner, (struct step){.kind = STEP_PARTITION, .nodes = NODE_BIT(node)});
    planner_send_in(planner, primary, 7, "PERSIST lent");
    planner_act(planner, STEP_KILL, node);
    planner_act(planner, STEP_START, node);
    planner_sleep(planner, 3000, 6000);
    planner_send_in(planner, node, 6, "DBSIZE");
    planner_converge(planner);
    planner_send_in(planner, node, 7, "GET lent");
}
