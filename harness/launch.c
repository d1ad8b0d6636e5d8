#include "harness/launch.h"

#include <signal.h>

#include "harness/application/application.h"
#include "harness/cli/cli.h"
#include "harness/cli/terminal.h"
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
    struct run_result *result;
    struct timer *progress;
    /* Where it takes orders: */
    struct control *control;
    struct judge *judge;
    struct application *application;
    char *password; /* the generated one, for after a reset */
    int program_status;
    struct error failure; /* why the program did not start */
    bool is_done;
    bool was_ready;
    bool is_ending; /* so no reset follows */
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
    size_t members = scenario_member_count(scenario);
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

static void on_program_exit(void *context, int status)
{
    struct session *session = context;
    session->program_status = child_exit_code(status);
    session->is_ending = true;
    if (session->run != NULL) {
        run_finish(session->run);
    }
}

static void on_first_ready(struct session *session)
{
    const struct launch *launch = session->launch;
    const struct stage *stage = run_stage(session->run);
    session->was_ready = true;
    session->password = stage->is_password_generated ? text_copy(stage->password) : NULL;
    if (launch->on_ready != NULL) {
        launch->on_ready(stage, control_path(session->control), launch->request.context);
    }
    if (launch->program != NULL && !application_run(session->application, launch->program,
                                                    on_program_exit, session, &session->failure)) {
        run_interrupt(session->run);
    }
}

static void on_ready(void *context)
{
    struct session *session = context;
    if (session->control == NULL) {
        return;
    }
    application_join(session->application, run_stage(session->run));
    judge_attach(session->judge, session->run, session->result);
    if (!session->was_ready) {
        on_first_ready(session);
    }
    control_serve(session->control, session->run);
}

static void on_terminate(void *program)
{
    struct session *session = program;
    session->is_ending = true;
    if (session->run != NULL) {
        run_interrupt(session->run);
    }
}

static void on_progress_due(void *context)
{
    struct session *session = context;
    if (!application_is_running(session->application)) {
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

/* True if it ended so that the cluster can be reset. */
static bool run_once(struct session *session, struct cluster *cluster)
{
    struct run_request request = request_for(session, cluster);
    request.application = session->application;
    request.generated_password = session->password;
    request.on_ready = on_ready;
    session->is_done = false;
    session->run = run_start(&request, session->result);
    while (!session->is_done) {
        system_host_turn(cluster->host);
    }
    bool is_reset = false;
    if (session->control != NULL) {
        judge_detach(session->judge);
        is_reset = control_suspend(session->control) && !session->is_ending;
    }
    run_free(session->run);
    session->run = NULL;
    return is_reset;
}

static void drive(struct session *session, struct cluster *cluster)
{
    struct host *host = cluster->host;
    host->program = session;
    host->on_terminate = on_terminate;
    session->progress = timer_new(host, on_progress_due, session);
    if (session->launch->shows_progress) {
        timer_start(session->progress, PROGRESS_PERIOD_US);
    }
    while (run_once(session, cluster) && process_cluster_wipe(cluster, &session->failure)) {
        run_result_free(session->result);
    }
    timer_free(session->progress);
}

static bool open_to_programs(struct session *session, struct cluster *cluster,
                             struct scenario *orders, struct error *error)
{
    const struct launch *launch = session->launch;
    session->judge = judge_new(cluster->host, launch->history_limit);
    struct control_request control = {.host = cluster->host,
                                      .scenario = orders,
                                      .judge = session->judge,
                                      .name = launch->name,
                                      .server = launch->options.server,
                                      .may_reset = launch->request.stays_up};
    session->control = control_new(&control, error);
    if (session->control == NULL) {
        return false;
    }
    const char *folder = launch->options.log_folder;
    char *log =
        folder != NULL ? text_format("%s/" PROGRAM_LOG ".log", folder) : text_copy("/dev/null");
    struct application_request application = {.cluster = cluster,
                                              .nodes = scenario_member_count(orders),
                                              .first_port = launch->first_port,
                                              .control = control_path(session->control),
                                              .log = launch->logs_programs ? log : NULL,
                                              .has_programs = !launch->request.stays_up ||
                                                              launch->program != NULL};
    session->application = application_new(&application, error);
    free(log);
    return session->application != NULL;
}

static void mask_log(const char *folder, const char *name, struct run_result *result)
{
    char *path = text_format("%s/%s.log", folder, name);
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

/* A server that refuses a directive quotes it, and a program that fails may print its URL. */
static void mask_logs(const struct launch *launch, struct run_result *result)
{
    const struct scenario *scenario = launch->request.scenario;
    const char *folder = launch->options.log_folder;
    if (folder == NULL || result->history.secrets.known.count == 0) {
        return;
    }
    for (size_t node = 0; node < scenario_member_count(scenario); node++) {
        mask_log(folder, scenario_member_name(scenario, node), result);
    }
    if (launch->logs_programs) {
        mask_log(folder, PROGRAM_LOG, result);
    }
}

static void conclude(struct session *session, struct host *host, const struct scenario *orders)
{
    const struct launch *launch = session->launch;
    struct buffer text = {0};
    int status = EXIT_AS_EXPECTED;
    if (launch->conclude != NULL) {
        /* The checks can take a while, and the host no longer acts on signals. */
        signal(SIGINT, SIG_DFL);
        signal(SIGTERM, SIG_DFL);
        struct verdict_request verdict = {.rules = orders->rules, .server = launch->options.server};
        while (session->judge != NULL && !judge_is_idle(session->judge)) {
            system_host_turn(host);
        }
        if (session->judge != NULL) {
            judge_add_findings(session->judge, &verdict);
        }
        status = launch->conclude(session->result, &verdict, &text, launch->request.context);
    }
    buffer_append_text(&text, "The cluster is down.");
    control_free(session->control, status, buffer_text(&text));
    buffer_free(&text);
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
    if (cluster != NULL &&
        (!takes_orders(launch) || open_to_programs(session, cluster, &orders, error))) {
        *error = (struct error){0};
        drive(session, cluster);
    }
    if (error->message[0] != '\0') {
        refuse(result, error);
    }
    application_free(session->application);
    process_cluster_free(cluster);
    mask_logs(launch, result);
    conclude(session, host, &orders);
    judge_free(session->judge);
    system_host_free(host);
    scenario_free(&orders);
    free(session->password);
}

int launch_run(const struct launch *launch, struct run_result *result)
{
    struct session session = {.launch = launch, .result = result, .program_status = -1};
    *result = (struct run_result){0};
    if (launch->is_simulated) {
        run_simulated(&session, result);
        mask_logs(launch, result);
    } else {
        run_processes(&session, result);
    }
    return session.program_status;
}
