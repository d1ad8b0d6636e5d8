#include "server/expiry.h"

#include "primary/reaper.h"
#include "server/node.h"

/* The work is done at the end of the turn that this starts. */
static void on_timer(void *context)
{
    struct expiry *expiry = context;
    expiry->is_armed = false;
}

void expiry_start(struct node *node)
{
    node->expiry.timer = timer_new(node->host, on_timer, &node->expiry);
}

void expiry_stop(struct node *node)
{
    timer_free(node->expiry.timer);
}

static void arm(struct expiry *expiry, int64_t deadline_ms, int64_t delay_us)
{
    expiry->is_armed = true;
    expiry->armed_for_ms = deadline_ms;
    timer_start(expiry->timer, delay_us);
}

/* Returns true when nothing is left. It reaps at least as many keys as were written since the
 * last slice, so that writers cannot outrun it however long their turns are. */
static bool reap_slice(struct node *node)
{
    struct expiry *expiry = &node->expiry;
    struct access *access = unit_begin(node, node_client_policy(node));
    node->unit.is_divisible = true;
    bool is_done = reaper_reap_due(access, node->host, REAPER_SLICE_US,
                                   node->changes - expiry->changes_at_slice);
    unit_end(node);
    expiry->changes_at_slice = node->changes;
    if (!is_done) {
        arm(expiry, INT64_MIN, 0);
    }
    return is_done;
}

void expiry_end_turn(struct node *node)
{
    struct expiry *expiry = &node->expiry;
    int64_t next_ms = dataset_next_deadline(node->dataset).ms;
    bool has_work =
        next_ms != NO_NEXT_DEADLINE.ms && !expiry->is_disabled && node_client_policy(node)->sweeps;
    if (has_work && next_ms < host_wall_time(node->host).ms) {
        has_work = reap_slice(node);
        next_ms = dataset_next_deadline(node->dataset).ms;
    }
    expiry->changes_at_slice = node->changes;
    if (has_work && (!expiry->is_armed || next_ms < expiry->armed_for_ms)) {
        struct wall_time next = {next_ms};
        arm(expiry, next_ms, reaper_delay_us(next, host_wall_micros(node->host)));
    }
}

static bool reaps_for_snapshots(const struct node *node)
{
    return node->config->snapshot_expired_keys == SNAPSHOT_SKIPS_EXPIRED &&
           node_client_policy(node)->on_expired == EXPIRED_REAP;
}

bool expiry_ready_for_snapshot(struct node *node)
{
    return !reaps_for_snapshots(node) || reap_slice(node);
}

void expiry_reap_for_snapshot(struct node *node)
{
    if (!reaps_for_snapshots(node)) {
        return;
    }
    bool was_open = node->unit.is_open;
    struct access access = was_open ? node->unit.access : *unit_begin(node, node_client_policy(node));
    node->unit.is_divisible = true;
    reaper_reap_due(&access, node->host, REAPER_NO_BUDGET, 0);
    (was_open ? unit_commit : unit_end)(node);
}
