/* What a run does, in order: set the cluster up, take the steps, and gather the last evidence. */
#include "harness/run/steps/steps.h"

static void add(struct run *run, const char *title, task_action *begin, size_t node)
{
    int line = begin == step_start ? scenario_member(run->stage.scenario, node)->line : 0;
    ARRAY_PUSH(&run->agenda, (struct agenda_item){begin, {.node = node, .line = line}, title});
}

static void add_for_sentinels(struct run *run, const char *title, task_action *begin)
{
    for (size_t i = 0; i < run->stage.scenario->sentinels.count; i++) {
        add(run, title, begin, run->stage.scenario->nodes.count + i);
    }
}

static size_t depth_of(const struct stage *stage, size_t node)
{
    size_t upstream = stage->nodes[node].upstream;
    return upstream == NODE_NONE ? 0 : 1 + depth_of(stage, upstream);
}

/* Puts something harmless in the stream: a replica that has received it is sure to get more. */
static void prime_stream(struct task *task)
{
    task_try(task, task_connection(task, task->step.node),
             COMMAND(SLICE("PUBLISH"), SLICE("lapse"), SLICE("ready")), task_ignore_reply);
}

static void announce_ready(struct task *task)
{
    struct run *run = task->run;
    struct error error;
    if (!run_open_gateways(run, &error)) {
        task_fail(task, "%s", error.message);
        return;
    }
    run->is_ready = true;
    run_note_omissions(run);
    run->sampler = sampler_new(run);
    if (run->request.on_ready != NULL) {
        run->request.on_ready(run->request.context);
    }
    task_succeed(task);
}

static void add_start(struct run *run, size_t node)
{
    add(run, "starting the nodes", step_start, node);
    add(run, "starting the nodes", record_save_points, node);
    if (!run->stage.cluster->is_simulated && run_may_drift(run, node)) {
        add(run, "starting the nodes", probe_clock, node);
    }
    if (stage_has_replicas(&run->stage, node)) {
        add(run, "starting the nodes", lift_sync_delay, node);
    }
}

/* A replica that comes before its primary is ready would wait a second to try again. */
static bool add_starts(struct run *run, size_t depth)
{
    size_t before = run->agenda.count;
    for (size_t node = 0; node < run->stage.scenario->nodes.count; node++) {
        if (depth_of(&run->stage, node) == depth) {
            add_start(run, node);
        }
    }
    return run->agenda.count > before;
}

static void add_cluster_forming(struct run *run)
{
    static task_action *const rounds[] = {assign_slots, meet_earlier_nodes, join_shard,
                                          await_cluster};
    for (size_t round = 0; round < COUNT_OF(rounds); round++) {
        for (size_t node = 0; node < run->stage.scenario->nodes.count; node++) {
            add(run, "forming the Cluster", rounds[round], node);
        }
    }
    add(run, "the first sync", first_sync, 0);
}

static void add_setup(struct run *run)
{
    const struct scenario *scenario = run->stage.scenario;
    add_starts(run, 0);
    for (size_t depth = 1; add_starts(run, depth) && !scenario_is_cluster(scenario); depth++) {
        add(run, "the first sync", first_sync, 0);
    }
    if (scenario_is_cluster(scenario)) {
        add_cluster_forming(run);
    }
    bool may_hold_stream = false;
    for (size_t node = 0; node < scenario->nodes.count; node++) {
        if (stage_has_replicas(&run->stage, node)) {
            add(run, "the first sync", restore_sync_delay, node);
            may_hold_stream |= !stage_server(&run->stage, node)->driver->streams_at_once;
        }
    }
    for (size_t node = 0; may_hold_stream && node < scenario->nodes.count; node++) {
        if (run->stage.nodes[node].upstream == NODE_NONE) {
            add(run, "the first sync",
                scenario_is_cluster(scenario) ? prime_shard_stream : prime_stream, node);
            add(run, "the first sync", first_sync, 0);
        }
    }
    add_for_sentinels(run, "starting the Sentinels", step_start);
    add_for_sentinels(run, "waiting for the Sentinels to meet", await_sentinel);
    add(run, "starting", announce_ready, 0);
}

static bool is_followed_without_offsets(const struct run *run, size_t primary)
{
    for (size_t node = 0; node < run->stage.scenario->nodes.count; node++) {
        if (node != primary && run->stage.nodes[node].has_plain_sync &&
            stage_root_of(&run->stage, node) == primary) {
            return true;
        }
    }
    return !run->nodes[primary].has_offsets;
}

/* Dumps can be compared only at equal offsets, so reaping has to stop moving them. Without offsets,
 * the last sync has a key to write. */
static void freeze_primary(struct task *task)
{
    const struct stage_node *node = &task->run->stage.nodes[task->step.node];
    if (node->state != NODE_RUNNING || node->upstream != NODE_NONE ||
        is_followed_without_offsets(task->run, task->step.node)) {
        task_succeed(task);
        return;
    }
    task_try(task, task_connection(task, task->step.node),
             COMMAND(SLICE("CLIENT"), SLICE("PAUSE"), SLICE("600000"), SLICE("WRITE")),
             task_ignore_reply);
}

static void record_samples(struct task *task)
{
    for (size_t node = 0; node < task->run->stage.scenario->nodes.count; node++) {
        if (task->infos[node].is_known) {
            history_add_sample(task->run->stage.history, &task->infos[node].sample);
        }
    }
    task_succeed(task);
}

static void take_last_samples(struct task *task)
{
    sampler_free(task->run->sampler);
    task->run->sampler = NULL;
    task_survey(task, record_samples);
}

static void add_closing(struct run *run)
{
    size_t count = run->stage.scenario->nodes.count;
    add(run, "waiting for the workloads", await_workloads, 0);
    add_for_sentinels(run, "pausing writes", retire_sentinel);
    for (size_t node = 0; node < count; node++) {
        add(run, "pausing writes", freeze_primary, node);
    }
    add(run, "waiting for the replicas to catch up", last_sync, 0);
    add(run, "reading the nodes' data", take_last_samples, 0);
    for (size_t node = 0; count > 1 && node < count; node++) {
        add(run, "reading the nodes' data", dump_node, node);
    }
}

/* Until run_finish. */
static void stay_up(struct task *task)
{
    if (task->run->is_finishing) {
        task_succeed(task);
    }
}

void agenda_make(struct run *run)
{
    add_setup(run);
    ARRAY_EACH(step, &run->stage.scenario->steps) {
        if (step_is_in_variant(step, run->request.variant)) {
            ARRAY_PUSH(&run->agenda, (struct agenda_item){step_begin, *step, NULL});
        }
    }
    if (run->request.stays_up) {
        add(run, "up", stay_up, 0);
    }
    add_closing(run);
}
