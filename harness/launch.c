#include "harness/launch.h"

#include "harness/cli/terminal.h"
#include "harness/cluster/process/child.h"
#include "harness/cluster/process/environment.h"
#include "harness/cluster/sim/cluster.h"
#include "harness/control/control.h"
#include "host/files.h"
#include "host/system_host.h"

enum {
    SIMULATED_TURNS_PER_PROGRESS = 4096
};

#define PROGRESS_PERIOD_US (250 * MILLISECOND)

struct session {
    const struct launch *launch;
    struct run *run;
    struct control *control;
    struct timer *progress;
    struct child *program;
    int program_status;
    struct error failure; /* why the program did not start */
    bool is_done;
};

static void on_done(void *context)
{
    struct session *session = context;
    session->is_done = true;
}

static void narrate(void *context, enum cue cue, const struct report_step *step)
{
    const struct run_request *request = &((struct session *)context)->launch->request;
    request->narrate(request->context, cue, step);
}

static void show_progress(const struct session *session)
{
    struct buffer text = {0};
    run_describe_progress(session->run, &text);
    progress_show("%s", buffer_text(&text));
    buffer_free(&text);
}

static void refuse(struct run_result *result, const struct error *error)
{
    result->outcome = RUN_REFUSED;
    result->failure = arena_copy(&result->history.arena, slice_of(error->message)).data;
}

static struct run_request request_for(struct session *session, struct cluster *cluster)
{
    struct run_request request = session->launch->request;
    request.cluster = cluster;
    request.narrate = request.narrate != NULL ? narrate : NULL;
    request.on_done = on_done;
    request.context = session;
    return request;
}

static void save_simulated_logs(const struct launch *launch, struct cluster *cluster,
                                struct run_result *result)
{
    const struct scenario *scenario = launch->request.scenario;
    size_t members = scenario->nodes.count + (size_t)scenario->sentinels;
    for (size_t node = 0; node < members && launch->options.log_folder != NULL; node++) {
        struct error error;
        char *path = text_format("%s/%s.log", launch->options.log_folder,
                                 scenario_member_name(scenario, node));
        if (!file_save(path, slice_of(sim_cluster_log(cluster, node)), &error)) {
            refuse(result, &error);
        }
        free(path);
    }
}

static void run_simulated(struct session *session, struct run_result *result)
{
    const struct launch *launch = session->launch;
    struct sim_options options = {launch->request.seed, launch->options.server, launch->plant};
    struct error error;
    struct cluster *cluster = sim_cluster_new(launch->request.scenario, &options, &error);
    if (cluster == NULL) {
        refuse(result, &error);
        return;
    }
    if (launch->skips_audit) {
        sim_cluster_audit(cluster)->is_off = true;
    }
    struct run_request request = request_for(session, cluster);
    session->run = run_start(&request, result);
    for (uint64_t turns = 1; !session->is_done && sim_cluster_obstacle(cluster) == NULL; turns++) {
        sim_cluster_turn(cluster);
        if (launch->shows_progress && turns % SIMULATED_TURNS_PER_PROGRESS == 0) {
            show_progress(session);
        }
    }
    run_free(session->run);
    sim_cluster_stop(cluster);
    sim_cluster_report_breach(cluster, result);
    if (sim_cluster_obstacle(cluster) != NULL) {
        error_format(&error, 0, "%s", sim_cluster_obstacle(cluster));
        refuse(result, &error);
    }
    save_simulated_logs(launch, cluster, result);
    if (launch->on_simulated != NULL) {
        launch->on_simulated(sim_cluster_world(cluster), launch->request.context);
    }
    sim_cluster_free(cluster);
}

static struct child *start_against(struct session *session, struct child_request request,
                                   struct error *error)
{
    struct stage *stage = run_stage(session->run);
    environment variables = environment_of(stage, control_path(session->control));
    request.program = request.arguments[0];
    request.environment = (const char *const *)variables.items;
    progress_clear();
    struct child *child = child_start(stage->host, &request, error);
    environment_free(&variables);
    return child;
}

struct shell_command {
    struct activity activity;
    struct session *session;
    struct child *child;
    int *status;
};

static void on_command_exit(void *context, int status)
{
    struct shell_command *command = context;
    *command->status = child_exit_code(status);
    command->activity.on_done(&command->activity, NULL);
}

static void free_command(struct activity *activity)
{
    struct shell_command *command = CONTAINER_OF(activity, struct shell_command, activity);
    command->session->program = NULL;
    child_free(command->child);
    free(command);
}

static struct activity *start_command(void *context, const char *line, int *status,
                                      struct error *error)
{
    struct session *session = context;
    struct shell_command *command = NEW(struct shell_command);
    *command = (struct shell_command){.activity.free = free_command, .session = session};
    command->status = status;
    session->program = command->child = start_against(
        session,
        (struct child_request){.arguments = (const char *const[]){"/bin/sh", "-c", line, NULL},
                               .on_exit = on_command_exit,
                               .context = command},
        error);
    if (command->child == NULL) {
        free(command);
        return NULL;
    }
    return &command->activity;
}

static void on_program_exit(void *context, int status)
{
    struct session *session = context;
    session->program_status = child_exit_code(status);
    run_interrupt(session->run);
}

static void on_ready(void *context)
{
    struct session *session = context;
    const struct launch *launch = session->launch;
    if (session->control != NULL) {
        control_serve(session->control, session->run);
    }
    if (launch->on_ready != NULL) {
        launch->on_ready(run_stage(session->run), control_path(session->control),
                         launch->request.context);
    }
    if (launch->program != NULL) {
        session->program =
            start_against(session,
                          (struct child_request){.arguments = (const char *const *)launch->program,
                                                 .is_interactive = true,
                                                 .on_exit = on_program_exit,
                                                 .context = session},
                          &session->failure);
        if (session->program == NULL) {
            run_interrupt(session->run);
        }
    }
}

static void on_terminate(void *program)
{
    run_interrupt(((struct session *)program)->run);
}

static void on_progress_due(void *context)
{
    struct session *session = context;
    if (session->program == NULL) {
        show_progress(session);
    }
    timer_start(session->progress, PROGRESS_PERIOD_US);
}

static bool takes_orders(const struct launch *launch)
{
    ARRAY_EACH(step, &launch->request.scenario->steps) {
        if (step->kind == STEP_EXEC) {
            return true;
        }
    }
    return launch->request.stays_up;
}

static void drive(struct session *session, struct cluster *cluster, struct run_result *result)
{
    struct host *host = cluster->host;
    struct run_request request = request_for(session, cluster);
    request.start_program = start_command;
    request.on_ready = on_ready;
    host->program = session;
    host->on_terminate = on_terminate;
    session->progress = timer_new(host, on_progress_due, session);
    if (session->launch->shows_progress) {
        timer_start(session->progress, PROGRESS_PERIOD_US);
    }
    session->run = run_start(&request, result);
    while (!session->is_done) {
        system_host_turn(host);
    }
    run_free(session->run);
    child_free(session->program);
    timer_free(session->progress);
}

static void run_processes(struct session *session, struct run_result *result)
{
    const struct launch *launch = session->launch;
    struct error *error = &session->failure;
    struct scenario orders = scenario_borrow(launch->request.scenario);
    struct host *host = system_host_new(error);
    struct cluster *cluster =
        host == NULL ? NULL
                     : process_cluster_new(host, launch->request.scenario, &launch->options, error);
    if (cluster != NULL && takes_orders(launch)) {
        session->control = control_new(host, &orders, launch->name, error);
    }
    if (cluster != NULL && (session->control != NULL || !takes_orders(launch))) {
        *error = (struct error){0};
        drive(session, cluster, result);
    }
    if (error->message[0] != '\0') {
        refuse(result, error);
    }
    process_cluster_free(cluster);
    control_free(session->control);
    system_host_free(host);
    scenario_free(&orders);
}

/* A server that refuses a directive quotes it. */
static void mask_logs(const struct launch *launch, struct run_result *result)
{
    const struct scenario *scenario = launch->request.scenario;
    for (size_t node = 0; node < scenario->nodes.count + (size_t)scenario->sentinels; node++) {
        char *path = text_format("%s/%s.log", launch->options.log_folder,
                                 scenario_member_name(scenario, node));
        struct buffer log = {0};
        struct buffer masked = {0};
        struct error error;
        if (file_load(path, GIB, &log, &error) &&
            secrets_mask(&result->history.secrets, buffer_slice(&log), &masked) &&
            !file_save(path, buffer_slice(&masked), &error)) {
            refuse(result, &error);
        }
        buffer_free(&masked);
        buffer_free(&log);
        free(path);
    }
}

int launch_run(const struct launch *launch, struct run_result *result)
{
    struct session session = {.launch = launch, .program_status = -1};
    *result = (struct run_result){0};
    (launch->is_simulated ? run_simulated : run_processes)(&session, result);
    if (launch->options.log_folder != NULL && result->history.secrets.known.count > 0) {
        mask_logs(launch, result);
    }
    return session.program_status;
}
