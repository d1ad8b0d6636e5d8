#include "server/expiry.h"

#include "primary/reaper.h"
#include "server/node.h"

enum {
    MOST_CLIENTS_PER_TICK = 200,
    HIGHEST_HZ = 500,
};

/* The work is done at the end of the turn that this starts. */
static void on_timer(void *context)
{
    struct expiry *expiry = context;
    expiry->is_armed = false;
    expiry->has_ticked = true;
}

void expiry_start(struct node *node)
{
    node->expiry.timer = timer_new(node->host, on_timer, &node->expiry);
}

void expiry_stop(struct node *node)
{
    timer_free(node->expiry.timer);
    sampling_free(&node->expiry.sampling);
}

static void arm(struct expiry *expiry, int64_t deadline_ms, int64_t delay_us)
{
    expiry->is_armed = true;
    expiry->armed_for_ms = deadline_ms;
    timer_start(expiry->timer, delay_us);
}

static struct access *begin_cycle(struct node *node)
{
    node->expiry.cycle_began = host_now(node->host);
    struct access *access = unit_begin(node, node_client_policy(node));
    node->unit.is_divisible = true;
    return access;
}

static void end_cycle(struct node *node)
{
    unit_end(node);
    int64_t duration_us = mono_elapsed(node->expiry.cycle_began, host_now(node->host));
    node->stats.expiry_cycle_us += duration_us;
    latency_record(node, LATENCY_EXPIRE_CYCLE, duration_us);
}

/* Returns true when nothing is left. It reaps at least as many keys as were written since the
 * last slice, so that writers cannot outrun it however long their turns are. */
static bool reap_slice(struct node *node)
{
    struct expiry *expiry = &node->expiry;
    bool is_done = reaper_reap_due(begin_cycle(node), node->host, REAPER_SLICE_US,
                                   node->changes - expiry->changes_at_slice);
    end_cycle(node);
    expiry->changes_at_slice = node->changes;
    if (!is_done) {
        node_request_turn(node);
    }
    return is_done;
}

static struct wall_time next_deadline(const struct node *node)
{
    const struct expiry_policy *policy = node_client_policy(node);
    if (policy->sweeps) {
        return dataset_next_deadline(node->dataset);
    }
    return policy->reaps_local ? dataset_next_local_deadline(node->dataset) : NO_NEXT_DEADLINE;
}

static void run_exact(struct node *node, struct wall_time next)
{
    struct expiry *expiry = &node->expiry;
    if (next.ms < host_wall_time(node->host).ms) {
        if (!reap_slice(node)) {
            return;
        }
        next = next_deadline(node);
    }
    if (!expiry->is_armed || next.ms < expiry->armed_for_ms) {
        arm(expiry, next.ms, reaper_delay_us(next, host_wall_micros(node->host)));
    }
}

int64_t expiry_hz(const struct node *node)
{
    int64_t hz = MIN(MAX(node->config->hz, 1), HIGHEST_HZ);
    while (node->config->has_dynamic_hz && hz < HIGHEST_HZ &&
           (int64_t)node->clients.all.count / hz > MOST_CLIENTS_PER_TICK) {
        hz = MIN(2 * hz, HIGHEST_HZ);
    }
    return hz;
}

static void run_sampling(struct node *node)
{
    struct expiry *expiry = &node->expiry;
    struct sampling_cycle cycle = {.host = node->host,
                                   .random = &node->random,
                                   .effort = node->config->expire_effort,
                                   .hz = expiry_hz(node)};
    if (expiry->has_ticked) {
        cycle.access = begin_cycle(node);
        sampling_run_slow(&expiry->sampling, &cycle);
        end_cycle(node);
    }
    if (!expiry->is_armed) {
        arm(expiry, NO_NEXT_DEADLINE.ms, SECOND / cycle.hz);
    }
    if (sampling_wants_fast(&expiry->sampling, node->host, cycle.effort)) {
        cycle.access = begin_cycle(node);
        sampling_run_fast(&expiry->sampling, &cycle);
        end_cycle(node);
    }
}

void expiry_end_turn(struct node *node)
{
    struct expiry *expiry = &node->expiry;
    struct wall_time next = next_deadline(node);
    if (next.ms != NO_NEXT_DEADLINE.ms && !expiry->is_disabled && !node_is_busy(node)) {
        if (node->config->expire_engine == EXPIRE_ENGINE_EXACT ||
            !node_client_policy(node)->sweeps) {
            run_exact(node, next);
        } else {
            run_sampling(node);
        }
    }
    expiry->has_ticked = false;
    expiry->changes_at_slice = node->changes;
}

static bool reaps_for_snapshots(const struct node *node)
{
    return node->config->snapshot_expired_keys == SNAPSHOT_SKIPS_EXPIRED &&
           node_client_policy(node)->on_expired == EXPIRED_REAP;
}

bool expiry_ready_for_snapshot(struct node *node)
{
    node->expiry.snapshot_time = host_wall_time(node->host);
    return !node_is_busy(node) && (!reaps_for_snapshots(node) || reap_slice(node));
}

void expiry_reap_all(struct node *node)
{
    bool was_open = unit_interrupt(node);
    reaper_reap_due(begin_cycle(node), node->host, REAPER_NO_BUDGET, 0);
    end_cycle(node);
    unit_continue(node, was_open);
}

/* The writer then skips nothing, so the snapshot is exactly the data at one offset. */
void expiry_reap_for_snapshot(struct node *node)
{
    node->expiry.snapshot_time = host_wall_time(node->host);
    if (reaps_for_snapshots(node) && !node_is_busy(node)) {
        expiry_reap_all(node);
    }
}
