/* Waits for replicas to catch up: the sync step, and the same at each end of a run. */
#include <inttypes.h>

#include "harness/run/steps/marker.h"
#include "harness/run/steps/steps.h"

/* Without any progress. The longer wait outlasts the default repl-timeout. */
#define PATIENCE_US (30 * SECOND)
#define SIMULATED_PATIENCE_US (90 * SECOND)
#define IN_FLIGHT_US (1 * SECOND)

struct sync_wait {
    uint32_t behind;
    bool is_judged;       /* whether the history hears how it went */
    bool may_stay_behind; /* the checks then say what that means */
    /* For each replica: what its source had when the wait began, and what it had itself. */
    struct history_sample goals[SCENARIO_MAX_NODES];
    int64_t progress[SCENARIO_MAX_NODES];
    uint32_t with_goal;
    uint32_t with_marker; /* instead */
    struct marker markers[SCENARIO_MAX_NODES];
    size_t next_marker;
    struct connection *prompts[SCENARIO_MAX_NODES];
};

/* Whether bytes can come from the node's primary. */
static bool is_fed(const struct run *run, size_t node)
{
    size_t upstream = run->stage.nodes[node].upstream;
    return upstream != NODE_NONE && run->stage.nodes[upstream].state == NODE_RUNNING &&
           !links_are_stalled(run->links, node, upstream);
}

/* The top of the replica's chain, as far as that is connected. */
static size_t source_of(const struct run *run, size_t node)
{
    size_t source = run->stage.nodes[node].upstream;
    for (size_t hops = 0; hops < SCENARIO_MAX_NODES && is_fed(run, source); hops++) {
        source = run->stage.nodes[source].upstream;
    }
    return source;
}

static bool lacks_offsets(const struct node_info *info)
{
    return info->is_known && info->sample.offset < 0;
}

static bool is_fed_by_plain_sync(const struct run *run, size_t node)
{
    for (size_t hops = 0; hops < SCENARIO_MAX_NODES && is_fed(run, node); hops++) {
        if (run->stage.nodes[node].has_plain_sync) {
            return true;
        }
        node = run->stage.nodes[node].upstream;
    }
    return false;
}

static void begin_marker(struct task *task, size_t node)
{
    struct run *run = task->run;
    struct sync_wait *wait = task->state;
    run_end_event(
        run, run_begin_event(run, EVENT_UNRECORDED, NODE_NONE, NODE_NONE, SLICE(MARKER_PREFIX)));
    wait->with_marker |= NODE_BIT(node);
    wait->markers[node] = (struct marker){source_of(run, node), node, .token = task_now_us(task)};
}

static bool has_caught_up(struct task *task, size_t node)
{
    struct sync_wait *wait = task->state;
    size_t upstream = task->run->stage.nodes[node].upstream;
    if (upstream == NODE_NONE) {
        return false;
    }
    const struct node_info *source = &task->infos[source_of(task->run, node)];
    const struct history_sample *replica = &task->infos[node].sample;
    struct history_sample *goal = &wait->goals[node];
    if (!(wait->with_marker & NODE_BIT(node)) &&
        (lacks_offsets(source) || lacks_offsets(&task->infos[node]) ||
         is_fed_by_plain_sync(task->run, node))) {
        begin_marker(task, node);
    }
    if (wait->with_marker & NODE_BIT(node)) {
        return marker_has_passed(&wait->markers[node]);
    }
    if (source->is_known &&
        (!(wait->with_goal & NODE_BIT(node)) || strcmp(goal->id, source->sample.id) != 0)) {
        *goal = source->sample;
        wait->progress[node] = 0;
        wait->with_goal |= NODE_BIT(node);
    }
    return source->is_known && task->infos[upstream].sample.replicas > 0 && replica->link_up &&
           strcmp(replica->id, goal->id) == 0 && replica->offset >= goal->offset;
}

static void explain(struct task *task, size_t node)
{
    const struct run *run = task->run;
    const struct sync_wait *wait = task->state;
    const struct history_sample *replica = &task->infos[node].sample;
    const char *name = task_name_of(task, node);
    size_t upstream = run->stage.nodes[node].upstream;
    if (upstream == NODE_NONE) {
        task_fail(task, "%s is not a replica", name);
    } else if (run->stage.nodes[upstream].state != NODE_RUNNING) {
        task_fail(task, "%s cannot catch up, as %s is not running", name,
                  task_name_of(task, upstream));
    } else if (!is_fed(run, node)) {
        task_fail(task, "%s cannot catch up, as its link to %s is stalled", name,
                  task_name_of(task, upstream));
    } else if (wait->with_marker & NODE_BIT(node)) {
        task_fail(task, "%s did not catch up: a write on %s has not reached it", name,
                  task_name_of(task, wait->markers[node].source));
        run_append_log_tail(run, node, &task->details);
    } else if (!replica->link_up) {
        task_fail(task, "%s did not catch up: its link to %s is down", name,
                  task_name_of(task, upstream));
        run_append_log_tail(run, node, &task->details);
    } else if (strcmp(replica->id, wait->goals[node].id) != 0) {
        task_fail(task, "%s did not catch up: its replication ID is not that of %s", name,
                  task_name_of(task, source_of(run, node)));
    } else {
        task_fail(task, "%s did not catch up: it is at offset %" PRId64 " of %" PRId64, name,
                  replica->offset, wait->goals[node].offset);
    }
}

static void give_up(struct task *task)
{
    const struct sync_wait *wait = task->state;
    for (size_t node = 0; (wait->is_judged || !wait->may_stay_behind) && node < SCENARIO_MAX_NODES;
         node++) {
        if (wait->behind & NODE_BIT(node)) {
            run_record(task->run, EVENT_NOT_CAUGHT_UP, node, NODE_NONE, task->started_us);
        }
    }
    if (wait->may_stay_behind) {
        task_succeed(task);
    } else {
        explain(task, (size_t)__builtin_ctz(wait->behind));
    }
}

static void renew_patience(struct task *task)
{
    bool is_simulated = task->run->stage.cluster->is_simulated;
    task_allow(task, is_simulated ? SIMULATED_PATIENCE_US : PATIENCE_US);
}

/* Pings move an offset for ever, so only steps towards the goal count. */
static bool has_come_closer(struct task *task, size_t node)
{
    struct sync_wait *wait = task->state;
    const struct history_sample *replica = &task->infos[node].sample;
    const struct history_sample *goal = &wait->goals[node];
    int64_t reached = MIN(replica->offset, goal->offset);
    if (!replica->link_up || strcmp(replica->id, goal->id) != 0 ||
        reached <= wait->progress[node]) {
        return false;
    }
    wait->progress[node] = reached;
    return true;
}

/* Only an election or a later step could feed it again. */
static bool is_hopeless(const struct task *task, size_t node)
{
    const struct run *run = task->run;
    const struct sync_wait *wait = task->state;
    return !is_fed(run, node) && !scenario_has_elections(run->stage.scenario) &&
           !wait->may_stay_behind && task_now_us(task) - task->started_us > IN_FLIGHT_US;
}

static bool is_unhindered(const struct run *run, size_t node);

/* Whether an election has taken it out of a wait that named no replica. */
static bool has_left_wait(const struct task *task, size_t node)
{
    const struct run *run = task->run;
    const struct sync_wait *wait = task->state;
    return scenario_has_elections(run->stage.scenario) && task->step.nodes == 0 &&
           (wait->may_stay_behind ? !is_unhindered(run, node)
                                  : run->stage.nodes[node].upstream == NODE_NONE);
}

/* After a full sync, a primary may hold its stream until the replica's next acknowledgement, which
 * is a second away. The request for one gets no reply, so it has a connection to itself. */
static void prompt_acknowledgement(struct task *task, size_t node)
{
    struct stage *stage = &task->run->stage;
    struct connection **prompt = &((struct sync_wait *)task->state)->prompts[node];
    if (stage->cluster->is_simulated ||
        stage_server(stage, stage->nodes[node].upstream)->driver->streams_at_once) {
        return;
    }
    if (*prompt == NULL) {
        *prompt = connection_new(stage, node, UNRECORDED, 0);
    }
    CONNECTION_SEND(*prompt, NULL, NULL, SLICE("REPLCONF"), SLICE("GETACK"), SLICE("*"));
}

static void advance_markers(struct task *task);

static void check(struct task *task)
{
    struct sync_wait *wait = task->state;
    for (size_t node = 0; node < SCENARIO_MAX_NODES; node++) {
        if (!(wait->behind & NODE_BIT(node))) {
            continue;
        }
        const struct history_sample *replica = &task->infos[node].sample;
        if (has_caught_up(task, node)) {
            wait->behind &= ~NODE_BIT(node);
            task->run->nodes[node].is_in_step = wait->may_stay_behind;
            if (wait->is_judged) {
                run_record(task->run, EVENT_CAUGHT_UP, node, NODE_NONE, task->started_us);
                ARRAY_LAST(&task->run->stage.history->events)->offset = MAX(replica->offset, 0);
            }
        } else if (has_left_wait(task, node)) {
            wait->behind &= ~NODE_BIT(node);
        } else if (is_hopeless(task, node)) {
            explain(task, node);
            return;
        } else if (task->step.within_us == 0 && has_come_closer(task, node)) {
            renew_patience(task);
        }
        if (!wait->is_judged && (wait->behind & NODE_BIT(node)) && replica->link_up &&
            is_fed(task->run, node)) {
            prompt_acknowledgement(task, node);
        }
    }
    if (wait->behind == 0) {
        buffer_append_text(&task->result, "caught up");
        task_succeed(task);
    } else if (!task_retry(task, advance_markers)) {
        give_up(task);
    }
}

static void on_marker_reply(struct task *task, const struct resp_value *reply)
{
    struct sync_wait *wait = task->state;
    wait->next_marker += !marker_take_reply(&wait->markers[wait->next_marker], reply);
    advance_markers(task);
}

/* Takes each as far as it will go now. */
static void advance_markers(struct task *task)
{
    struct sync_wait *wait = task->state;
    for (; wait->next_marker < SCENARIO_MAX_NODES; wait->next_marker++) {
        struct marker *marker = &wait->markers[wait->next_marker];
        if ((wait->with_marker & NODE_BIT(wait->next_marker)) && !marker_has_passed(marker) &&
            task->run->stage.nodes[marker->source].state == NODE_RUNNING) {
            marker_ask(task, marker, on_marker_reply);
            return;
        }
    }
    wait->next_marker = 0;
    task_survey_links(task, check);
}

static void free_wait(void *state)
{
    struct sync_wait *wait = state;
    for (size_t node = 0; node < SCENARIO_MAX_NODES; node++) {
        connection_free(wait->prompts[node]);
    }
    free(wait);
}

static void begin_waiting(struct task *task, struct sync_wait wait)
{
    task->state = NEW(struct sync_wait);
    *(struct sync_wait *)task->state = wait;
    task->free_state = free_wait;
    renew_patience(task);
    if (task->step.within_us > 0) {
        task_allow(task, task->step.within_us);
    }
    check(task);
}

static uint32_t running_replicas(const struct task *task,
                                 bool (*qualifies)(const struct run *, size_t))
{
    const struct stage *stage = &task->run->stage;
    uint32_t replicas = 0;
    for (size_t node = 0; node < stage->scenario->nodes.count; node++) {
        if (stage->nodes[node].state == NODE_RUNNING && qualifies(task->run, node)) {
            replicas |= NODE_BIT(node);
        }
    }
    return replicas;
}

static bool is_replica(const struct run *run, size_t node)
{
    return run->stage.nodes[node].upstream != NODE_NONE;
}

static bool is_running_primary(const struct stage *stage, size_t node)
{
    return stage->nodes[node].state == NODE_RUNNING && stage->nodes[node].upstream == NODE_NONE;
}

/* A primary that was replaced while it was away is about to become a replica. */
static bool awaits_demotion(const struct run *run)
{
    const struct stage *stage = &run->stage;
    const struct scenario *scenario = stage->scenario;
    bool has_one_primary_each =
        scenario_is_cluster(scenario) ||
        (scenario_has_elections(scenario) && scenario_shard_count(scenario) == 1);
    for (size_t node = 0; has_one_primary_each && node < scenario->nodes.count; node++) {
        for (size_t other = 0; other < node; other++) {
            if (is_running_primary(stage, node) && is_running_primary(stage, other) &&
                stage->nodes[node].shard == stage->nodes[other].shard &&
                !links_have_fault(run->links, node, other)) {
                return true;
            }
        }
    }
    return false;
}

static void begin_step(struct task *task);

static void survey_roles(struct task *task)
{
    task_survey(task, begin_step);
}

static void begin_step(struct task *task)
{
    if (task->step.nodes == 0 && awaits_demotion(task->run) && task_retry(task, survey_roles)) {
        return;
    }
    uint32_t nodes = task->step.nodes != 0 ? task->step.nodes : running_replicas(task, is_replica);
    begin_waiting(task, (struct sync_wait){.behind = nodes, .is_judged = true});
}

void step_sync(struct task *task)
{
    task_allow(task, task->step.within_us > 0 ? task->step.within_us : PATIENCE_US);
    survey_roles(task);
}

static void begin_first(struct task *task)
{
    begin_waiting(task, (struct sync_wait){.behind = running_replicas(task, is_replica)});
}

void first_sync(struct task *task)
{
    task_survey(task, begin_first);
}

/* Whether nothing stands between the node and a primary. */
static bool is_unhindered(const struct run *run, size_t node)
{
    for (size_t hops = 0; hops < SCENARIO_MAX_NODES; hops++) {
        size_t upstream = run->stage.nodes[node].upstream;
        if (upstream == NODE_NONE) {
            return hops > 0;
        }
        if (!is_fed(run, node) || links_have_fault(run->links, node, upstream)) {
            return false;
        }
        node = upstream;
    }
    return false;
}

static void begin_last(struct task *task)
{
    uint32_t nodes = running_replicas(task, is_unhindered);
    begin_waiting(task,
                  (struct sync_wait){.behind = nodes, .is_judged = true, .may_stay_behind = true});
}

void last_sync(struct task *task)
{
    task_survey(task, begin_last);
}
