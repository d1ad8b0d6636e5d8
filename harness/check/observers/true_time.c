/*
 * Follows a cell as one faultless server with a true clock would hold it, and notes the replies
 * that differ. Where writes overlap it gives up until the next one that stands alone: it is there
 * to find what faults did to clients, and the other observers prove what is wrong.
 */
#include "harness/check/observers/surprise.h"

/* A write that got no reply may land at any time, but hardly ever this much later. */
#define DOUBT_US INT64_C(2000000)

struct follower {
    struct court *court;
    const struct cell *cell;
    struct model model;
    struct state state;
    int64_t unsettled_until;
    /* For the present value: the last reply of each node by which its deadline had passed. */
    const struct access *seen_gone[HISTORY_MAX_NODES];
    int64_t earliest_deadline; /* that it has had, in Unix time */
};

static void count_evidence(const struct follower *follower, const struct access *access)
{
    const struct state *state = &follower->state;
    bool is_due = state_has_deadline(state) && access->wall.low > state->deadline.high;
    bool is_deleted = !state->may_be_present && state->writer != NULL;
    court_count_evidence(follower->court, CHECK_LATE_READ, state_has_deadline(state));
    court_count_evidence(follower->court, CHECK_EARLY_EXPIRY, !state->may_be_absent && !is_due);
    court_count_evidence(follower->court, CHECK_RESURRECTION, is_due || is_deleted);
}

static void note_sighting(struct follower *follower, const struct access *access)
{
    const struct access **sighting = &follower->seen_gone[access->node];
    if (!follower->state.may_be_present || follower->state.may_be_absent) {
        return;
    }
    if (access->saw.presence == SAW_ABSENT || access->saw.presence == SAW_NO_STRING) {
        *sighting = access->wall.high >= follower->earliest_deadline ? access : *sighting;
    } else if (access->saw.presence == SAW_PRESENT && *sighting != NULL &&
               (*sighting)->end < access->start) {
        court_hear(follower->court, &(struct surprise){IN_TRUE_TIME, RETURNED, follower->cell,
                                                       access, follower->state, *sighting});
        *sighting = NULL;
    }
}

/* A TTL that was read is on that node's clock, so it is left out. */
static struct access in_true_time(const struct follower *follower, const struct access *access)
{
    struct access ideal = *access;
    ideal.wall = clock_range(&follower->court->facts.true_clock, access->start, access->end);
    ideal.saw.deadline.kind = DEADLINE_UNSTATED;
    return ideal;
}

/* Returns whether it fits. */
static bool observe(struct follower *follower, const struct access *access,
                    const struct access *ideal)
{
    count_evidence(follower, ideal);
    note_sighting(follower, access);
    if (model_allows(&follower->model, &follower->state, ideal)) {
        return true;
    }
    struct state_set possible;
    struct surprise surprise = {.viewpoint = IN_TRUE_TIME, .cell = follower->cell, .access = ideal};
    surprise.sighting = follower->seen_gone[access->node] == access ? access : NULL;
    state_set_only(&possible, follower->state);
    surprise_classify(&surprise, &follower->model, &possible);
    court_hear(follower->court, &surprise);
    return false;
}

static void advance(struct follower *follower, const struct access *access,
                    const struct access *ideal)
{
    struct state *state = &follower->state;
    if (!model_advance(&follower->model, state, ideal)) {
        *state = state_unknown();
    }
    if (state->writer == ideal) {
        state->writer = access;
        memset(follower->seen_gone, 0,
               follower->court->history->nodes.count * sizeof *follower->seen_gone);
        follower->earliest_deadline = NO_DEADLINE;
    }
    if (state->dater == ideal) {
        state->dater = access;
        follower->earliest_deadline =
            MIN(follower->earliest_deadline, deadline_resolve(&access->deadline, access->wall).low);
    }
}

static void follow(struct follower *follower, const struct access *access, int64_t next_write)
{
    bool stands_alone = access->certain && access->node != NO_NODE &&
                        access->start > follower->unsettled_until && access->end < next_write;
    struct access ideal = in_true_time(follower, access);
    bool fits = stands_alone && (!access_observes(access) || observe(follower, access, &ideal));
    if (!access_writes(access)) {
        return;
    }
    follower->unsettled_until =
        MAX(follower->unsettled_until,
            access->certain ? access->end : MIN(access->end, access->start + DOUBT_US));
    if (!fits) {
        follower->state = state_unknown();
    }
    if (stands_alone) {
        advance(follower, access, &ideal);
    }
}

void true_time_observe(struct court *court, const struct cell *cell)
{
    struct follower follower = {.court = court,
                                .cell = cell,
                                .state = state_absent(),
                                .unsettled_until = INT64_MIN,
                                .earliest_deadline = NO_DEADLINE};
    for (size_t node = 0; node < court->history->nodes.count; node++) {
        enum loss loss =
            MAX(follower.model.loss, cell_model(cell, &court->facts, (int)node, true).loss);
        follower.model = cell_model(cell, &court->facts, (int)node, false);
        follower.model.loss = loss;
    }
    const struct access *accesses = cell->clients.items;
    size_t next_write = 0;
    for (size_t i = 0; i < cell->clients.count; i++) {
        while (next_write < cell->clients.count &&
               (next_write <= i || !access_writes(&accesses[next_write]))) {
            next_write++;
        }
        follow(&follower, &accesses[i],
               next_write < cell->clients.count ? accesses[next_write].start : TIME_NEVER);
    }
}
