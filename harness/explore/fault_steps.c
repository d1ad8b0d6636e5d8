#include "harness/explore/fault_steps.h"

#include <stdarg.h>

#include "base/contract.h"
#include "base/number.h"

bool planner_maybe(struct planner *planner, double chance)
{
    return random_chance(&planner->random, chance);
}

bool planner_has_setting(const struct planner *planner, const char *directive)
{
    return *plan_setting(planner->plan, directive) != '\0';
}

int planner_last_database(const struct planner *planner)
{
    int64_t count;
    return parse_int64(slice_of(plan_setting(planner->plan, "databases")), &count) ? (int)count - 1
                                                                                   : 15;
}

int planner_any_database(struct planner *planner)
{
    return (int)random_between(&planner->random, 0, planner_last_database(planner));
}

size_t planner_pick_follower(struct planner *planner, size_t node)
{
    return planner_pick(planner, planner_followers(planner, node));
}

uint32_t planner_running(const struct planner *planner)
{
    return situation_nodes_in(&planner->situation, CONDITION_RUNNING);
}

uint32_t planner_followers(const struct planner *planner, size_t upstream)
{
    uint32_t nodes = 0;
    for (size_t node = 0; node < planner->plan->nodes.count; node++) {
        nodes |= planner->situation.upstreams[node] == upstream ? NODE_BIT(node) : 0;
    }
    return nodes;
}

uint32_t planner_replicas(const struct planner *planner)
{
    return (NODE_BIT(planner->plan->nodes.count) - 1) & ~planner_followers(planner, NODE_NONE);
}

size_t planner_pick_victim(struct planner *planner)
{
    uint32_t running = planner_running(planner);
    uint32_t primary = running & NODE_BIT(planner->situation.primary);
    return planner_pick(planner, primary && planner_maybe(planner, 0.35) ? primary : running);
}

static struct step step_that_sends(struct planner *planner, size_t node, const char *command)
{
    struct step step = {.kind = STEP_SEND, .node = node, .may_fail = true};
    bool is_well_formed = scenario_split_command(planner->plan, slice_of(command), &step.command);
    REQUIRE(is_well_formed);
    step.is_inline = planner->venue != VENUE_REAL_TIME && planner_maybe(planner, 0.05);
    return step;
}

void planner_send(struct planner *planner, size_t node, const char *format, ...)
{
    struct buffer command = {0};
    va_list values;
    va_start(values, format);
    buffer_vprintf(&command, format, values);
    va_end(values);
    planner_add(planner, step_that_sends(planner, node, buffer_text(&command)));
    buffer_free(&command);
}

void planner_send_as(struct planner *planner, size_t node, const char *client, const char *command)
{
    struct step step = step_that_sends(planner, node, command);
    step.client = client;
    planner_add(planner, step);
}

void planner_send_ahead(struct planner *planner, size_t node, const char *client,
                        const char *command)
{
    struct step step = step_that_sends(planner, node, command);
    step.client = client;
    step.waits = GIVEN(0);
    planner_add(planner, step);
}

/* Its connection may have been lost since its last SELECT. */
void planner_send_in(struct planner *planner, size_t node, int db, const char *command)
{
    char *select = text_format("SELECT %d", db);
    planner_send_as(planner, node, "roamer", select);
    planner_send_as(planner, node, "roamer", command);
    free(select);
}

void planner_send_about(struct planner *planner, size_t node, int db, const char *command,
                        const char *key, const char *text)
{
    struct buffer whole = {0};
    struct slice rest = slice_of(command);
    for (const char *word = key; rest.length > 0; word = text) {
        buffer_append(&whole, slice_take_until(&rest, '%'));
        buffer_append_text(&whole, rest.length > 0 ? word : "");
        rest = slice_skip(rest, MIN(rest.length, 1));
    }
    planner_send_in(planner, node, db, buffer_text(&whole));
    buffer_free(&whole);
}

void planner_send_each(struct planner *planner, size_t node, const char *client,
                       const char *commands)
{
    for (struct slice rest = slice_of(commands); rest.length > 0;) {
        char *command = slice_to_text(slice_trim(slice_take_until(&rest, ';')));
        planner_send_as(planner, node, client, command);
        free(command);
    }
}

void planner_send_sound(struct planner *planner, size_t node, const char *command)
{
    static const struct expectation rejection = {.kind = EXPECT_ERROR, .text = {"ERR", 3}};
    struct step step = step_that_sends(planner, node, command);
    step.may_fail = false;
    step.expect = (struct expectation){.kind = EXPECT_NOT, .items = &rejection, .count = 1};
    planner_add(planner, step);
}

void planner_send_to_be_refused(struct planner *planner, size_t node, const char *command)
{
    struct step step = step_that_sends(planner, node, command);
    step.may_fail = false;
    step.expect = (struct expectation){.kind = EXPECT_ERROR, .text = SLICE("ERR")};
    planner_add(planner, step);
}

void planner_write_marker(struct planner *planner, size_t node)
{
    planner_send(planner, node, "SET marker m%zu", planner->plan->steps.count);
}

void planner_write_as(struct planner *planner, size_t node, const char *client)
{
    char *command = text_format("SET %s m%zu", client, planner->plan->steps.count);
    planner_send_as(planner, node, client, command);
    free(command);
}

void planner_follow(struct planner *planner, size_t node, size_t upstream)
{
    planner_add(planner, (struct step){.kind = STEP_FOLLOW, .node = node, .upstream = upstream});
}

void planner_detach(struct planner *planner, size_t node)
{
    size_t primary = planner->situation.primary;
    planner_act(planner, STEP_PROMOTE, node);
    planner_act(planner, STEP_PROMOTE, primary);
}

void planner_read_data(struct planner *planner)
{
    for (size_t node = 0; node < planner->plan->nodes.count; node++) {
        planner_act(planner, STEP_READ_DATA, node);
    }
}

bool planner_has_real_aof(const struct planner *planner)
{
    return planner->venue != VENUE_SIMULATOR && planner_has_setting(planner, "appendonly");
}

/* A node that cannot save refuses to, and so do Redis and Valkey while they write their first AOF
 * after a full sync. Where the servers choose the roles, any node may have had one. */
static bool may_refuse_to_stop(const struct planner *planner, size_t node)
{
    return planner->situation.broken_disks != 0 ||
           (planner_has_real_aof(planner) &&
            (node != planner->situation.primary || scenario_has_elections(planner->plan)));
}

void planner_take_down(struct planner *planner, size_t node)
{
    static const char *const shutdowns[] = {"SHUTDOWN", "SHUTDOWN SAVE", "SHUTDOWN NOSAVE"};
    static const enum step_kind endings[] = {STEP_KILL, STEP_STOP, STEP_POWER_LOSS};
    enum step_kind ending =
        endings[random_below(&planner->random, planner->venue == VENUE_REAL_TIME ? 2 : 3)];
    bool could_refuse = ending == STEP_STOP && may_refuse_to_stop(planner, node);
    if (ending == STEP_STOP && !could_refuse && node != NODE_NONE && planner_maybe(planner, 0.3)) {
        planner_send_as(planner, node, "operator", PLANNER_ONE_OF(planner, shutdowns));
    } else {
        planner_act(planner, could_refuse ? STEP_KILL : ending, node);
    }
}

void planner_break_disk(struct planner *planner, size_t node)
{
    static const enum disk_fault kinds[] = {DISK_FULL,         DISK_FULL,
                                            DISK_SYNC_FAILS,   DISK_SOME_SYNCS_FAIL,
                                            DISK_SHORT_WRITES, DISK_SNAPSHOTS_FAIL};
    enum disk_fault kind = kinds[random_below(&planner->random, COUNT_OF(kinds))];
    planner_add(planner, (struct step){.kind = STEP_DISK, .node = node, .disk = kind});
}

void planner_bring_back(struct planner *planner)
{
    planner_sleep(planner, 20, 5120);
    planner_revive_nodes(planner);
}

void planner_restart(struct planner *planner, size_t node)
{
    planner_take_down(planner, node);
    planner_bring_back(planner);
}

/* It goes down first, as it may refuse to stop until it has noticed that its disk is mended. */
void planner_restart_mended(struct planner *planner, size_t node)
{
    planner_take_down(planner, node);
    planner_mend_disks(planner);
    planner_bring_back(planner);
}

void planner_write_fresh_file(struct planner *planner, size_t node)
{
    planner_send(planner, node, "%s",
                 planner_has_setting(planner, "appendonly") ? "BGREWRITEAOF" : "SAVE");
}

void planner_reload_from_fresh_file(struct planner *planner, size_t node)
{
    planner_write_fresh_file(planner, node);
    planner_sleep(planner, 100, 1600);
    planner_restart(planner, node);
}
