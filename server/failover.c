#include "server/failover.h"

#include "base/machine.h"
#include "server/role.h"
#include "server/wait.h"

static const struct machine_state states[] = {
    [FAILOVER_NONE] = {"no-failover", MAY_ENTER(FAILOVER_AWAITING_REPLICA)},
    [FAILOVER_AWAITING_REPLICA] = {"waiting-for-sync",
                                   MAY_ENTER(FAILOVER_HANDING_OVER) | MAY_ENTER(FAILOVER_NONE)},
    [FAILOVER_HANDING_OVER] = {"failover-in-progress", MAY_ENTER(FAILOVER_NONE)},
};

const char *failover_state_name(const struct failover *failover)
{
    return states[failover->state].name;
}

void failover_stop(struct failover *failover)
{
    timer_free(failover->timer);
    failover->timer = NULL;
}

static void enter(struct failover *failover, enum failover_state state)
{
    failover->state = machine_move(states, failover->state, state);
    failover_stop(failover);
}

static void finish(struct node *node)
{
    enter(&node->failover, FAILOVER_NONE);
    pause_lift(node, PAUSE_FOR_FAILOVER);
}

void failover_abort(struct node *node, const char *reason)
{
    log_warning(&node->log, "FAILOVER is given up: %s", reason);
    if (node->failover.state == FAILOVER_HANDING_OVER) {
        role_change(node, NULL);
    }
    finish(node);
}

static void hand_over(struct node *node, struct address target)
{
    enter(&node->failover, FAILOVER_HANDING_OVER);
    host_mark(node->host, "FAILOVER handed over");
    role_change(node, &target);
    node->upstream->hands_over = true;
}

static void on_timeout(void *context)
{
    struct node *node = context;
    if (node->failover.request.is_forced) {
        hand_over(node, node->failover.request.target);
    } else {
        failover_abort(node, "no replica caught up in time");
    }
}

void failover_begin(struct node *node, const struct failover_request *request)
{
    struct failover *failover = &node->failover;
    enter(failover, FAILOVER_AWAITING_REPLICA);
    failover->request = *request;
    if (request->timeout_ms > 0) {
        failover->timer = timer_new(node->host, on_timeout, node);
        timer_start(failover->timer, wait_duration_us(request->timeout_ms));
    }
    feed_ask_for_offsets(&node->feed);
    pause_writes(node, PAUSE_FOR_FAILOVER);
}

static void hand_over_if_ready(struct node *node)
{
    const struct address *target = &node->failover.request.target;
    LIST_EACH(link, &node->feed.links, struct replica_link, in_feed) {
        if (link->state == LINK_ONLINE && link->applied_offset == stream_offset(&node->stream) &&
            (target->host[0] == '\0' || address_equal(target, &link->profile.announced))) {
            hand_over(node, link->profile.announced);
            return;
        }
    }
}

void failover_end_turn(struct node *node)
{
    if (node->failover.state == FAILOVER_AWAITING_REPLICA) {
        hand_over_if_ready(node);
    } else if (node->failover.state == FAILOVER_HANDING_OVER && !node->upstream->hands_over) {
        finish(node);
    } else if (node->failover.state == FAILOVER_HANDING_OVER && node->upstream->failures > 0) {
        failover_abort(node, "the replica did not take over");
    }
}
