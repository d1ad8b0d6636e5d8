/* A run's life: it works through its agenda, and keeps the timeline. */
#include "harness/history/trim.h"
#include "harness/run/steps/steps.h"

#define DEFAULT_SAMPLE_US (100 * MILLISECOND)

struct stage *run_stage(struct run *run)
{
    return &run->stage;
}

bool run_is_over(const struct run *run)
{
    return run->is_over;
}

static int history_node(size_t node)
{
    return node == NODE_NONE ? NO_NODE : node == PARTY_CLIENTS ? NODE_CLIENTS : (int)node;
}

size_t run_begin_event(struct run *run, enum event_kind kind, size_t node, size_t peer,
                       struct slice text)
{
    struct history_event event = {
        .kind = kind,
        .node = history_node(node),
        .peer = history_node(peer),
        .start = stage_time_us(&run->stage),
        .end = TIME_NEVER,
        .text = text,
    };
    return history_add_event(run->stage.history, &event);
}

void run_end_event(struct run *run, size_t event)
{
    history_end_event(run->stage.history, event, stage_time_us(&run->stage));
}

void run_record(struct run *run, enum event_kind kind, size_t node, size_t peer, int64_t since_us)
{
    size_t event = run_begin_event(run, kind, node, peer, SLICE(""));
    run->stage.history->events.items[event].start = since_us;
    run_end_event(run, event);
}

/* Text that lasts as long as the result. */
static const char *keep(struct run *run, struct slice text)
{
    return history_copy_masked(run->stage.history, text).data;
}

static void narrate(struct run *run, enum cue cue, const struct report_step *entry)
{
    if (run->request.narrate != NULL) {
        run->request.narrate(run->request.context, cue, entry);
    }
}

static void add_to_timeline(struct run *run, enum cue cue, struct report_step entry)
{
    ARRAY_PUSH(&run->result->steps, entry);
    narrate(run, cue, &entry);
}

void run_note(struct run *run, enum cue cue, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    add_to_timeline(run, cue,
                    (struct report_step){.action = keep(run, buffer_slice(&text)),
                                         .start = stage_time_us(&run->stage)});
    buffer_free(&text);
}

static bool has_expectation(const struct step *step)
{
    return step->kind == STEP_EXEC
               ? !step->is_background
               : step->expect.kind != EXPECT_NOTHING || step->kind == STEP_REFUSED_START;
}

static const char *log_step(struct task *task)
{
    struct run *run = task->run;
    const struct step *step = &task->step;
    bool was_repeated = (step->within_us > 0 && step_asks(step)) || step->kind == STEP_RECEIVE ||
                        step->kind == STEP_HEAR;
    struct buffer action = {0};
    step_describe(&action, run->stage.scenario, step);
    struct report_step entry = {
        .line = step->line,
        .say = step->say != NULL ? keep(run, slice_of(step->say)) : NULL,
        .action = keep(run, buffer_slice(&action)),
        .result = task->result.length > 0 ? keep(run, buffer_slice(&task->result)) : NULL,
        .failed = task->has_failed && !step->may_fail,
        .may_fail = step->may_fail,
        .was_excused = task->has_failed && step->may_fail,
        .met_expectation = !task->has_failed && has_expectation(step),
        /* A repeated question is shown at the time of the answer that counted. */
        .start = was_repeated ? stage_time_us(&run->stage) : task->started_us,
    };
    buffer_free(&action);
    add_to_timeline(run, entry.met_expectation ? CUE_CHECKED : step_runners[step->kind].cue, entry);
    return entry.action;
}

/* Lets go of everything on the host. */
static void release(struct run *run)
{
    run->is_over = true;
    run->current = NULL;
    LIST_EACH(task, &run->tasks, struct task, link) {
        task_free(task);
    }
    run_stop_workloads(run);
    run_free_clients(run);
    for (size_t node = 0; node < SCENARIO_MAX_NODES; node++) {
        run_drop_played_primary(run, node);
    }
    sampler_free(run->sampler);
    run->sampler = NULL;
    run_close_gateways(run);
    links_free(run->links);
    run->links = run->stage.links = NULL;
    proxy_free(run->proxy);
    run->proxy = NULL;
    run->stage.cluster->on_exit = NULL;
}

static void finish(void *context)
{
    struct run *run = context;
    release(run);
    if (run->request.on_done != NULL) {
        run->request.on_done(run->request.context);
    }
}

void run_end(struct run *run, enum run_outcome outcome, const char *failure)
{
    if (run->is_over) {
        return;
    }
    run->is_over = true;
    run->result->outcome = outcome == RUN_FAILED && !run->is_ready ? RUN_REFUSED : outcome;
    run->result->failure = failure != NULL ? keep(run, slice_of(failure)) : NULL;
    timer_start(run->ending, 0);
}

void run_finish(struct run *run)
{
    if (!run->is_ready || run->result->history.operations.count == 0) {
        run_end(run, RUN_COMPLETED, NULL);
    } else if (!run->is_finishing && !run->is_over) {
        run->is_finishing = true;
        run_close_gateways(run);
        task_succeed(run->current);
    }
}

void run_trim(struct run *run, size_t most_kept)
{
    run->result->steps.count = 0;
    history_trim(run->stage.history, stage_time_us(&run->stage), most_kept);
    gateway_forget_clients(run->gateway);
}

void run_interrupt(struct run *run)
{
    run_end(run, RUN_INTERRUPTED, "interrupted");
}

/* `action` is NULL for an item of the run's own. */
static void fail_item(struct task *task, const char *action)
{
    const struct scenario *scenario = task->run->stage.scenario;
    struct buffer text = {0};
    if (scenario->path != NULL) {
        buffer_printf(&text, task->step.line > 0 ? "%s:%d: " : "%s: ", scenario->path,
                      task->step.line);
    }
    if (action == NULL) {
        buffer_append(&text, buffer_slice(&task->result));
    } else if (task->missed_expectation) {
        buffer_append_text(&text, action);
    } else {
        buffer_printf(&text, "%s\n  %s", action, buffer_text(&task->result));
    }
    buffer_append(&text, buffer_slice(&task->details));
    run_end(task->run, RUN_FAILED, buffer_text(&text));
    buffer_free(&text);
}

static void begin_next(struct run *run);

static void on_item_done(struct task *task)
{
    struct run *run = task->run;
    if (run->is_over) {
        return;
    }
    bool is_step = run->agenda.items[run->next_item - 1].title == NULL;
    const char *action = is_step ? log_step(task) : NULL;
    if (task->has_failed && !task->step.may_fail) {
        fail_item(task, action);
        return;
    }
    task_free(task);
    run->current = NULL;
    begin_next(run);
}

static void begin_next(struct run *run)
{
    if (run->next_item == run->agenda.count) {
        run_end(run, RUN_COMPLETED, NULL);
        return;
    }
    const struct agenda_item *item = &run->agenda.items[run->next_item++];
    if (item->step.say != NULL) {
        narrate(run, CUE_SAY, &(struct report_step){.say = keep(run, slice_of(item->step.say))});
    }
    if (run->sampler != NULL) {
        sampler_hurry(run->sampler);
    }
    run->current = task_new(run, &item->step, item->begin, on_item_done);
}

static void on_background_done(struct task *task)
{
    struct run *run = task->run;
    if (run->is_over) {
        return;
    }
    task->started_us = stage_time_us(&run->stage);
    const char *action = log_step(task);
    if (task->has_failed && !task->step.may_fail) {
        fail_item(task, action);
        return;
    }
    task_free(task);
    run->background_steps--;
    if (run->awaiting_workloads != NULL) {
        await_workloads(run->awaiting_workloads);
    }
}

void run_in_background(struct run *run, const struct step *step)
{
    run->background_steps++;
    task_new(run, step, step_begin, on_background_done);
}

static void answer_injected(struct task *task)
{
    buffer_append(&task->result, buffer_slice(&task->details));
    struct buffer text = {0};
    secrets_mask(&task->run->stage.history->secrets, buffer_slice(&task->result), &text);
    task->handler(task->context, !task->has_failed, buffer_text(&text));
    buffer_free(&text);
    task_free(task);
}

static void on_injected_done(struct task *task)
{
    /* Its failure is for its sender to judge. */
    task->step.may_fail = true;
    const char *action = log_step(task);
    if (task->result.length == 0) {
        buffer_append_text(&task->result, action);
    }
    answer_injected(task);
}

static void inject(struct task *task, step_handler *on_done, void *context)
{
    task->handler = on_done;
    task->context = context;
}

void run_inject(struct run *run, const struct step *step, step_handler *on_done, void *context)
{
    if (!run->is_over) {
        inject(task_new(run, step, step_begin, on_injected_done), on_done, context);
    }
}

void run_report_status(struct run *run, bool as_json, step_handler *on_done, void *context)
{
    if (!run->is_over) {
        inject(task_new(run, &(struct step){0}, as_json ? report_status_as_json : report_status,
                        answer_injected),
               on_done, context);
    }
}

void run_describe_progress(struct run *run, struct buffer *out)
{
    const struct task *task = run->current;
    if (task == NULL) {
        return;
    }
    const char *title = run->agenda.items[run->next_item - 1].title;
    if (title != NULL) {
        buffer_append_text(out, title);
    } else {
        buffer_printf(out, "line %d: ", task->step.line);
        struct buffer step = {0};
        step_describe(&step, run->stage.scenario, &task->step);
        secrets_mask(&run->stage.history->secrets, buffer_slice(&step), out);
        buffer_free(&step);
    }
    if (task->activity != NULL && task->activity->describe != NULL) {
        buffer_append_text(out, ": ");
        task->activity->describe(task->activity, out);
    }
}

static void introduce_node(struct run *run, size_t node)
{
    struct stage *stage = &run->stage;
    const struct scenario_node *plan = scenario_member(stage->scenario, node);
    const struct server *server = stage_server(stage, node);
    history_add_node(stage->history, slice_of(plan->name), server->title);
    stage->history->nodes.items[node].is_sentinel = scenario_is_sentinel(stage->scenario, node);

    struct node_config config =
        node_config_make(stage->scenario, run->request.variant, node, server);
    ARRAY_EACH(setting, &config.passed) {
        history_add_setting(stage->history, (int)node, setting->name, setting->value);
    }
    node_config_free(&config);

    stage->nodes[node].upstream = plan->replicaof.given ? (size_t)plan->replicaof.value : NODE_NONE;
    stage->nodes[node].shard =
        scenario_is_cluster(stage->scenario) ? scenario_shard_of(stage->scenario, node) : 0;
    if (!plan->replicaof.given && stage->primary == NODE_NONE) {
        stage->primary = node;
    }
    if (plan->clock.offset_us.given || plan->clock.drift_ppm.given) {
        run_end_event(run, run_set_clock(run, node, plan->clock));
    }
    if (plan->rdb != NULL) {
        run_record(run, EVENT_UNRECORDED, node, NODE_NONE, 0);
    }
}

struct run *run_start(const struct run_request *request, struct run_result *result)
{
    struct cluster *cluster = request->cluster;
    struct run *run = NEW(struct run);
    *result = (struct run_result){0};
    run->request = *request;
    run->request.scale_ppm = request->scale_ppm > 0 ? request->scale_ppm : MILLION;
    int64_t sample_us = request->sample_us > 0 ? request->sample_us : request->scenario->sample_us;
    run->request.sample_us = sample_us > 0 ? sample_us : DEFAULT_SAMPLE_US;
    run->result = result;
    run->stage = (struct stage){
        .host = cluster->host,
        .cluster = cluster,
        .scenario = request->scenario,
        .history = &result->history,
        .started = host_now(cluster->host),
        .seed = request->seed,
        .primary = NODE_NONE,
    };
    rules_record(&request->scenario->rules, &result->history);
    result->history.epoch_us = host_wall_micros(cluster->host);
    result->history.clock_error_us = cluster->is_simulated ? 0 : HISTORY_PROCESS_CLOCK_ERROR;
    cluster->on_exit = run_on_exit;
    cluster->context = run;
    for (size_t node = 0; node < scenario_member_count(request->scenario); node++) {
        introduce_node(run, node);
    }
    run_choose_password(run);
    run->links = links_new(cluster->host, scenario_member_count(request->scenario));
    run->stage.links = run->links;
    run->proxy = proxy_new(&run->stage, run->links, true);
    run_take_gateway(run);
    run->ending = timer_new(cluster->host, finish, run);
    agenda_make(run);
    begin_next(run);
    return run;
}

void run_free(struct run *run)
{
    release(run);
    for (size_t node = 0; node < SCENARIO_MAX_NODES; node++) {
        free(run->nodes[node].last_exit);
    }
    run_free_passwords(run);
    timer_free(run->ending);
    ARRAY_FREE(&run->agenda);
    free(run);
}
