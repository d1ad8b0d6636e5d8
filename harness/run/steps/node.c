/* The steps that start, end and freeze nodes, and what follows when one exits. */
#include "harness/cluster/process/child.h"
#include "harness/run/steps/steps.h"
#include "harness/scenario/format.h"

#define START_WITHIN_US (30 * SECOND)
#define DISK_CALLS_WITHIN_US (1 * SECOND)
#define EXIT_WITHIN_US (120 * SECOND)

void run_append_log_tail(const struct run *run, size_t node, struct buffer *out)
{
    struct buffer tail = {0};
    run->stage.cluster->ops->log_tail(run->stage.cluster, node, &tail);
    buffer_append_text(out, tail.length > 0 ? "\n  Its log ends:" : "\n  Its log is empty.");
    for (struct slice rest = buffer_slice(&tail); rest.length > 0;) {
        buffer_append_text(out, "\n    ");
        buffer_append(out, slice_take_until(&rest, '\n'));
    }
    buffer_free(&tail);
}

static void report_crash(struct run *run, size_t node, const char *how, const char *when)
{
    struct buffer text = {0};
    buffer_printf(&text, "%s %s, %s", stage_node_name(&run->stage, node), how, when);
    run_append_log_tail(run, node, &text);
    if (run->request.stays_up && run->is_ready) {
        run_note(run, CUE_FAULT, "%s", buffer_text(&text));
    } else {
        run_end(run, RUN_FAILED, buffer_text(&text));
    }
    buffer_free(&text);
}

/* The checks take a node for down from then on, so nothing that it answered may come later. */
static int64_t last_alive_us(const struct run *run, size_t node)
{
    if (run->stage.cluster->is_simulated) {
        return stage_time_us(&run->stage);
    }
    int64_t alive_us = run->nodes[node].seen_alive_us;
    ARRAY_EACH(operation, &run->stage.history->operations) {
        if (operation->node == (int)node && operation->reply != NULL) {
            alive_us = MAX(alive_us, operation->start);
        }
    }
    return alive_us;
}

void run_on_exit(void *context, size_t node, const char *how, int code)
{
    bool has_crashed = exit_code_is_crash(code);
    struct run *run = context;
    struct run_node *state = &run->nodes[node];
    enum node_state before = run->stage.nodes[node].state;
    run->stage.nodes[node].state = NODE_DOWN;
    free(state->last_exit);
    state->last_exit = text_copy(how);
    state->last_exit_code = code;
    if (before == NODE_ENDING) {
        struct history_event *ending = &run->stage.history->events.items[state->ending];
        ending->kind = has_crashed ? EVENT_CRASH : ending->kind;
        run_end_event(run, state->ending);
        if (has_crashed) {
            report_crash(run, node, how, "while it was shutting down");
        }
    } else if (before != NODE_STARTING) {
        run_record(run, EVENT_CRASH, node, NODE_NONE, last_alive_us(run, node));
        report_crash(run, node, how, "though nobody asked it to");
    }
}

static void fail_with_log(struct task *task, const char *what, const char *cause)
{
    task_fail(task, "%s %s %s", task_name_of(task, task->step.node), what, cause);
    run_append_log_tail(task->run, task->step.node, &task->details);
}

static void fail_to_start(struct task *task, const char *what, const char *cause)
{
    struct cluster *cluster = task->run->stage.cluster;
    if (cluster->ops->command_line != NULL) {
        buffer_append_text(&task->details, "\n  It was started as: ");
        cluster->ops->command_line(cluster, task->step.node, &task->details);
    }
    fail_with_log(task, what, cause);
}

static void ping(struct task *task);

static void on_answer(struct task *task, const struct resp_value *reply)
{
    size_t node = task->step.node;
    struct stage_node *state = &task->run->stage.nodes[node];
    bool waits = !task->step.waits.given || task->step.waits.value != 0;
    bool is_loading = waits && reply != NULL && reply_says_loading(reply);
    if (is_loading) {
        task_allow(task, START_WITHIN_US);
    }
    if (state->state == NODE_DOWN) {
        fail_to_start(task, "did not start: it", task->run->nodes[node].last_exit);
    } else if (reply != NULL && slice_starts_with(reply->text, "NOAUTH")) {
        state->state = NODE_RUNNING;
        task_fail(task, "%s refuses the harness; set 'requirepass' to its default user's password",
                  task_name_of(task, node));
    } else if (reply != NULL && !is_loading) {
        state->state = NODE_RUNNING;
        task->run->nodes[node].seen_alive_us = task_now_us(task);
        task->run->nodes[node].errors_read_us = task_now_us(task);
        task->launched(task);
    } else if (!task_retry(task, ping)) {
        state->state = NODE_RUNNING;
        fail_to_start(task, "does not answer:", task->last_error.message);
    }
}

/* A replica that serves no stale data gives the same answer while it loads as afterwards. */
static void on_pong(struct task *task, const struct resp_value *reply)
{
    if (reply != NULL && slice_starts_with(reply->text, "MASTERDOWN")) {
        task_try(task, task_connection(task, task->step.node),
                 COMMAND(SLICE("INFO"), SLICE("persistence")), on_answer);
    } else {
        on_answer(task, reply);
    }
}

static void ping(struct task *task)
{
    task_try(task, task_connection(task, task->step.node), COMMAND(SLICE("PING")), on_pong);
}

bool run_boot(struct run *run, size_t member, struct settings config, struct error *error)
{
    struct stage *stage = &run->stage;
    if (!stage->cluster->ops->start(stage->cluster, member, config, error)) {
        return false;
    }
    stage->nodes[member].state = NODE_STARTING;
    return true;
}

void task_await_launch(struct task *task, task_action *then)
{
    task->launched = then;
    task_allow(task, START_WITHIN_US);
    ping(task);
}

static void on_started(struct task *task)
{
    struct run *run = task->run;
    struct cluster *cluster = run->stage.cluster;
    size_t node = task->step.node;
    run_end_event(run, task->event);
    /* An elected role can change before the node has answered anyone. */
    run->nodes[node].role_known_at_us = scenario_has_elections(run->stage.scenario)
                                            ? run->stage.history->events.items[task->event].start
                                            : task_now_us(task);
    run_describe_role(&task->result, run, node);
    if (cluster->ops->has_read_dump != NULL && !cluster->ops->has_read_dump(cluster, node)) {
        fail_to_start(task, "started without loading", run->stage.scenario->nodes.items[node].rdb);
    } else if (run_clock_offset(run, node, task_now_us(task)) != 0 ||
               run->nodes[node].skew.drift_ppm != 0 || run->stage.scenario->date_us.given) {
        task_confirm_clock(task, task_succeed);
    } else {
        task_succeed(task);
    }
}

/* The directives that point at the proxy. `values` keeps their text. */
static bool add_addresses(struct run *run, size_t node, struct node_config *config,
                          struct buffer values[2], struct error *error)
{
    size_t upstream = run->stage.nodes[node].upstream;
    struct address address;
    const struct stand_in *played = run->nodes[node].played_primary;
    /* A node of a Cluster keeps its role in a file of its own. */
    if (played != NULL || (upstream != NODE_NONE && !scenario_is_cluster(run->stage.scenario))) {
        if (played != NULL) {
            address = stand_in_address(played);
        } else if (!proxy_address(run->proxy, node, upstream, &address, error)) {
            return false;
        }
        buffer_printf(&values[0], "%s %u", address.host, address.port);
        ARRAY_PUSH(&config->passed, (struct setting){"replicaof", buffer_text(&values[0]), 0});
    }
    if (!proxy_address(run->proxy, NODE_NONE, node, &address, error)) {
        return false;
    }
    run->stage.nodes[node].public_port = address.port;
    buffer_printf(&values[1], "%u", address.port);
    ARRAY_PUSH(&config->passed,
               (struct setting){"replica-announce-port", buffer_text(&values[1]), 0});
    return true;
}

bool run_boot_node(struct run *run, size_t node, const struct setting *extra, struct error *error)
{
    const struct stage *stage = &run->stage;
    struct node_config config =
        node_config_make(stage->scenario, run->request.variant, node, stage_server(stage, node));
    run_add_passwords(run, node, &config);
    if (extra != NULL) {
        ARRAY_PUSH(&config.passed, *extra);
    }
    struct buffer values[2] = {0};
    char ports[2][NUMBER_TEXT_SIZE];
    bool ok = add_addresses(run, node, &config, values, error) &&
              (!scenario_is_cluster(stage->scenario) ||
               run_add_cluster_addresses(run, node, &config, ports, error)) &&
              run_boot(run, node, node_config_settings(&config), error);
    buffer_free(&values[0]);
    buffer_free(&values[1]);
    node_config_free(&config);
    return ok;
}

void step_start(struct task *task)
{
    struct run *run = task->run;
    struct stage *stage = &run->stage;
    size_t node = task->step.node;
    run_drop_clients(run, node);
    run->nodes[node].role_known_at_us = TIME_NEVER;
    run->nodes[node].stream_errors = 0;
    task->event = run_begin_event(run, EVENT_START, node, stage->nodes[node].upstream, SLICE(""));
    /* After the start has begun, so that the writes fall in the new process's life. */
    if (stage->cluster->ops->has_changed_files(stage->cluster, node)) {
        run_record(run, EVENT_UNRECORDED, node, NODE_NONE, task->started_us);
    }
    if (scenario_is_sentinel(stage->scenario, node)) {
        task_launch_sentinel(task, on_started);
        return;
    }
    struct error error;
    if (run_boot_node(run, node, NULL, &error)) {
        task_await_launch(task, on_started);
    } else {
        task_fail(task, "%s", error.message);
    }
}

void run_expect_exit(struct run *run, size_t node, enum event_kind kind)
{
    run->nodes[node].ending = run_begin_event(run, kind, node, NODE_NONE, SLICE(""));
    run->stage.nodes[node].state = NODE_ENDING;
}

void run_cancel_exit(struct run *run, size_t node)
{
    if (run->stage.nodes[node].state == NODE_ENDING) {
        run->stage.nodes[node].state = NODE_RUNNING;
    }
}

static void check_exit(struct task *task)
{
    size_t node = task->step.node;
    if (task->run->stage.nodes[node].state == NODE_DOWN) {
        buffer_printf(&task->result, "%s is down", task_name_of(task, node));
        task_succeed(task);
    } else if (!task_retry(task, check_exit)) {
        run_cancel_exit(task->run, node);
        fail_with_log(task, "did not shut down:", "it still runs");
    }
}

void await_exit(struct task *task)
{
    task_allow(task, EXIT_WITHIN_US);
    check_exit(task);
}

static void send_signal(struct task *task, enum node_signal signal)
{
    struct cluster *cluster = task->run->stage.cluster;
    cluster->ops->signal(cluster, task->step.node, signal);
}

static const struct {
    enum event_kind event;
    enum node_signal signal;
} endings[STEP_KIND_COUNT] = {
    [STEP_KILL] = {EVENT_KILL, NODE_KILL},
    [STEP_STOP] = {EVENT_STOP, NODE_STOP},
    [STEP_POWER_LOSS] = {EVENT_POWER_LOSS, NODE_POWER_LOSS},
};

static void end_at_deadline(struct task *task)
{
    if (task->run->stage.nodes[task->step.node].state == NODE_DOWN) {
        await_exit(task);
    } else if (!task_retry(task, end_at_deadline)) {
        send_signal(task, endings[task->step.kind].signal);
        await_exit(task);
    }
}

static void end_node(struct task *task)
{
    const struct step *step = &task->step;
    struct cluster *cluster = task->run->stage.cluster;
    run_expect_exit(task->run, step->node, endings[step->kind].event);
    if (step->disk_calls.given) {
        cluster->ops->signal_after_disk_calls(cluster, step->node, endings[step->kind].signal,
                                              step->disk_calls.value);
    }
    task_allow(task, step->disk_calls.given ? DISK_CALLS_WITHIN_US : 0);
    end_at_deadline(task);
}

/* What a process left unsynced outlives it, but not its machine. */
static void cut_power_of_idle_machine(struct task *task)
{
    size_t event =
        run_begin_event(task->run, EVENT_POWER_LOSS, task->step.node, NODE_NONE, SLICE(""));
    send_signal(task, NODE_POWER_LOSS);
    run_end_event(task->run, event);
    task_succeed(task);
}

void step_end(struct task *task)
{
    if (task->run->stage.nodes[task->step.node].state == NODE_DOWN &&
        task->step.kind == STEP_POWER_LOSS) {
        cut_power_of_idle_machine(task);
    } else {
        task_observe_role(task, end_node);
    }
}

static void set_frozen(struct task *task, bool is_frozen)
{
    struct run *run = task->run;
    size_t node = task->step.node;
    size_t event =
        run_begin_event(run, is_frozen ? EVENT_PAUSE : EVENT_RESUME, node, NODE_NONE, SLICE(""));
    send_signal(task, is_frozen ? NODE_PAUSE : NODE_RESUME);
    run_end_event(run, event);
    run->stage.nodes[node].state = is_frozen ? NODE_PAUSED : NODE_RUNNING;
    buffer_printf(&task->result, is_frozen ? "%s is frozen" : "%s runs again",
                  task_name_of(task, node));
    task_succeed(task);
}

static void freeze(struct task *task)
{
    set_frozen(task, true);
}

void step_pause(struct task *task)
{
    task_observe_role(task, freeze);
}

void step_resume(struct task *task)
{
    set_frozen(task, false);
}

void step_disk(struct task *task)
{
    struct run *run = task->run;
    enum disk_fault fault = task->step.disk;
    size_t event =
        run_begin_event(run, disk_is_broken(fault) ? EVENT_DISK_FAULT : EVENT_DISK_REPAIR,
                        task->step.node, NODE_NONE, slice_of(disk_fault_names[fault]));
    run->stage.cluster->ops->set_disk(run->stage.cluster, task->step.node, fault);
    run_end_event(run, event);
    task_succeed(task);
}
