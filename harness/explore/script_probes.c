/* Probes of scripts that take long, or that choose where their writes go. */
#include "harness/explore/fault_steps.h"
#include "harness/explore/probes.h"

/* Long enough that the node turns to its other work more than once. */
#define LINGER "for i=1,12000 do redis.call('exists',KEYS[1]) end"
#define GET_SLOW "redis.call('get',KEYS[1])"

#define APPEND_IN_HALVES                                                                           \
    "EVAL \"redis.call('append',KEYS[1],'half') " LINGER                                           \
    " return redis.call('append',KEYS[1],'whole')\" 1 slow"

/* The node answers BUSY meanwhile, but must not reap, save, or apply its stream. */
static void intrude_on_script(struct planner *planner, size_t node)
{
    static const char *const scripts[] = {
        "EVAL_RO \"local was=" GET_SLOW " " LINGER " return {was," GET_SLOW "}\" 1 slow",
        "EVAL \"redis.call('set',KEYS[1],'half','px',1) " LINGER
        " return redis.call('append',KEYS[1],'whole')\" 1 slow",
        APPEND_IN_HALVES,
    };
    static const char *const intrusions[] = {"SET slow other", "GET slow", "BGSAVE", "DEL slow",
                                             "SCRIPT KILL"};
    size_t primary = planner->situation.primary;
    planner_send(planner, primary, "SET slow first PX %d", planner_maybe(planner, 0.5) ? 3 : 9000);
    planner_send_ahead(planner, node, "dawdler",
                       node == primary ? PLANNER_ONE_OF(planner, scripts) : scripts[0]);
    for (int i = 0; i < 3; i++) {
        planner_send(planner, primary, "%s", PLANNER_ONE_OF(planner, intrusions));
    }
    planner_sleep(planner, 20, 80);
}

/* The rewrite waits for the save, which ends during the script. */
static void rewrite_during_script(struct planner *planner, size_t node)
{
    planner_send_each(planner, node, "dawdler", "SET slow first; BGSAVE; BGREWRITEAOF");
    planner_send_ahead(planner, node, "dawdler", APPEND_IN_HALVES);
    planner_sleep(planner, 1000, 2000);
    planner_restart(planner, node);
}

static void stop_during_script(struct planner *planner, size_t node)
{
    planner_send_each(planner, node, "dawdler", "SET slow first; CONFIG SET save \"3600 1\"");
    planner_send_ahead(planner, node, "dawdler", APPEND_IN_HALVES);
    planner_act(planner, STEP_STOP, node);
    planner_bring_back(planner);
}

void probe_busy_script(struct planner *planner)
{
    size_t node = planner->situation.primary;
    bool appends = planner_has_setting(planner, "appendonly");
    /* Redis and Valkey do not stop during a script. */
    bool ends = (appends || planner->venue == VENUE_SIMULATOR) && planner_maybe(planner, 0.5);
    node = ends ? node : planner_pick_victim(planner);
    planner_send(planner, node, "CONFIG SET lua-time-limit 1");
    if (!ends) {
        intrude_on_script(planner, node);
    } else if (appends) {
        rewrite_during_script(planner, node);
    } else {
        stop_during_script(planner, node);
    }
    planner_send(planner, node, "CONFIG SET lua-time-limit 5000");
    planner_send(planner, node, "GET slow");
}

#define CALL(arguments) "redis.call(" arguments ") "

static const struct {
    const char *before;
    const char *edits;
} undone_edits[] = {
    {"SET undone v PX 90000", CALL("'persist',KEYS[1]")},
    {"SET undone v", CALL("'pexpire',KEYS[1],90000")},
    {"SET undone v PX 90000", CALL("'del',KEYS[1]") CALL("'rpush',KEYS[1],'a'")},
    {"SET undone v PX 90000", CALL("'rename',KEYS[1],KEYS[2]")},
    {"HSET undone f 1 g 2; HPEXPIRE undone 90000 FIELDS 1 f", CALL("'hset',KEYS[1],'f',3")},
    {"HSET undone f 1 g 2", CALL("'hpexpire',KEYS[1],90000,'FIELDS',1,'g'")},
    {"RPUSH undone a; PEXPIRE undone 90000", CALL("'lpop',KEYS[1]")},
    {"XADD undone 1-1 n 1", CALL("'xadd',KEYS[1],'2-1','n',2")},
    {"DEBUG SET-ACTIVE-EXPIRE 0; SET undone v PX 1", CALL("'set',KEYS[1],'w'")},
    {"SET undone v", CALL("'select',3") CALL("'set',KEYS[1],'w'")},
    {"SET undone v",
     CALL("'del',KEYS[1]") CALL("'select',3") CALL("'del',KEYS[2]") CALL("'set',KEYS[2],'w'")},
};

void probe_undone_script(struct planner *planner)
{
    size_t node = planner->situation.primary;
    size_t row = random_below(&planner->random, COUNT_OF(undone_edits));
    char *script =
        text_format("EVAL \"%s" OUTGROW_MEMORY "\" 2 undone other", undone_edits[row].edits);
    planner_send(planner, node, LIMIT_MEMORY);
    planner_send_in(planner, node, 8, "DEL undone");
    planner_send_each(planner, node, "roamer", undone_edits[row].before);
    planner_sleep(planner, 4, 8);
    bool is_queued = planner_maybe(planner, 0.6);
    planner_send_each(planner, node, "roamer", is_queued ? "MULTI; RPUSH kept one" : "");
    planner_send_as(planner, node, "roamer", script);
    planner_send_each(planner, node, "roamer", is_queued ? "SELECT 3; RPUSH kept two; EXEC" : "");
    planner_send_each(planner, node, "operator",
                      "CONFIG SET script-memory-limit 1gb; DEBUG SET-ACTIVE-EXPIRE 1");
    free(script);
}

#define TO(readers) "redis.set_repl(redis.REPL_" #readers ") "
#define PUSH(element) "redis.call('rpush',KEYS[1],'" element "') "
#define POP "redis.call('rpop',KEYS[1]) "

/* What each copy is spared comes to nothing, so all of them must still agree. */
static const char *const withholding_scripts[] = {
    PUSH("a") TO(NONE) PUSH("b") POP TO(ALL) PUSH("c"),
    PUSH("a") PUSH("b") TO(NONE) PUSH("c") POP,
    TO(AOF) PUSH("a") POP TO(ALL) PUSH("b") TO(REPLICA) PUSH("c") POP,
    TO(AOF) PUSH("a") TO(NONE) POP TO(REPLICA) PUSH("a") TO(ALL) PUSH("b"),
    TO(NONE) PUSH("a") POP TO(ALL) PUSH("b") "redis.call('select',3) " PUSH("c"),
    TO(NONE) "redis.call('select',3) " PUSH("a") POP TO(ALL) PUSH("b"),
    PUSH("a") TO(NONE) "redis.call('select',3) " PUSH("b") POP TO(ALL) PUSH("c"),
    TO(NONE) PUSH("a") POP TO(ALL) PUSH("b") "redis.call('select',3) " PUSH("c") PUSH("d"),
};

void probe_withheld_writes(struct planner *planner)
{
    size_t node = planner->situation.primary;
    char *command =
        text_format("EVAL \"%s\" 1 withheld", PLANNER_ONE_OF(planner, withholding_scripts));
    planner_send_in(planner, node, 3, "DEL withheld");
    planner_send_in(planner, node, 4, "DEL withheld");
    /* With no other write near it, the stream shows which commands were its own. */
    planner_sleep(planner, 600, 1200);
    planner_send_as(planner, node, "roamer", command);
    planner_sleep(planner, 600, 1200);
    free(command);
    planner_send_each(planner, node, "roamer",
                      "RPUSH withheld last; LRANGE withheld 0 -1; SELECT 3; LRANGE withheld 0 -1");
    if (planner_has_setting(planner, "appendonly") && planner_maybe(planner, 0.5)) {
        planner_restart(planner, node);
    }
}
