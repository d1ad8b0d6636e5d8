/* lapse up */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/words.h"
#include "harness/cli/commands.h"
#include "harness/cluster/process/environment.h"
#include "harness/launch.h"
#include "harness/scenario/field.h"
#include "harness/tools/narration.h"
#include "harness/tools/run/config_option.h"
#include "harness/tools/run/scenario_run.h"
#include "harness/tools/run/start_date.h"

enum {
    MOST_REPLICAS = 25 /* b to z */
};

struct request {
    struct scenario scenario;
    struct launch launch;
    int readiness; /* a pipe to the process that waits in the foreground, or -1 */
};

static bool add_settings(const struct invocation *invocation, struct scenario *scenario,
                         struct error *error)
{
    const char *text;
    for (size_t i = 0; (text = option_text_at(invocation, "config", i)) != NULL; i++) {
        struct slice value = slice_of(text);
        char *name = scenario_allocate(scenario, value.length + 1, 1);
        struct slice typed = slice_take_until(&value, '=');
        size_t first_word = strcspn(text, " \t\r\n");
        if (strchr(text, '=') == NULL || first_word < typed.length) {
            /* The rest may be a password. */
            return error_set(error, "--config takes NAME=VALUE, and '%.*s' has no = after it",
                             (int)first_word, text);
        }
        if (!setting_check_name(typed, error)) {
            return error_wrap(error, "--config");
        }
        for (size_t c = 0; c < typed.length; c++) {
            name[c] = ascii_lower(typed.data[c]);
        }
        scenario_set(scenario, &scenario->config, name, scenario_keep(scenario, value));
    }
    return true;
}

/* A password is shown only to one who has no other way to learn it. */
static void print_cluster(const struct stage *stage, const char *control, FILE *out)
{
    struct buffer text = {0};
    for (size_t node = 0; node < stage->scenario->nodes.count; node++) {
        buffer_printf(&text, "%s  %s  ", stage_node_name(stage, node),
                      node == stage->primary ? "primary" : "replica");
        environment_append_url(&text, stage, node, out == stdout && stage->is_password_generated);
        buffer_append_byte(&text, '\n');
    }
    if (stage->cluster->uses_tls) {
        buffer_append_text(&text, "Trust the authority in ");
        append_printable(&text, slice_of(process_cluster_folder(stage->cluster)));
        buffer_append_text(&text, "/ca.crt\n");
    }
    fprintf(out, "%sCluster %s is up.\n", buffer_text(&text), strrchr(control, '/') + 1);
    fflush(out);
    buffer_free(&text);
}

/* A program's output is left to it alone. */
static void on_ready(const struct stage *stage, const char *control, void *context)
{
    struct request *request = context;
    progress_clear();
    print_cluster(stage, control, request->launch.program != NULL ? stderr : stdout);
    if (request->readiness < 0) {
        return;
    }
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        dup2(nothing, descriptor);
    }
    close(nothing);
    setsid();
    if (write(request->readiness, "", 1) == 1) {
        close(request->readiness);
    }
}

static bool read_request(const struct invocation *invocation, struct request *request,
                         struct error *error)
{
    int64_t replicas = 2;
    int64_t port = 0;
    struct scenario *scenario = &request->scenario;
    if (!option_integer(invocation, "replicas", 0, MOST_REPLICAS, &replicas, error) ||
        !option_integer(invocation, "port", 1, UINT16_MAX - replicas, &port, error) ||
        !add_settings(invocation, scenario, error) ||
        !config_option_apply(scenario, invocation, error) ||
        !start_date_choose(scenario, invocation, false, error)) {
        return false;
    }
    for (int64_t node = 0; node <= replicas; node++) {
        char letter = (char)('a' + node);
        const char *name = scenario_keep(scenario, (struct slice){&letter, 1});
        ARRAY_PUSH(&scenario->nodes,
                   (struct scenario_node){.name = name, .replicaof = {.given = node > 0}});
    }
    request->launch = (struct launch){
        .request = {.scenario = scenario,
                    .stays_up = true,
                    .has_no_auth = option_given(invocation, "no-auth"),
                    .context = request},
        .options = {.server = option_text(invocation, "server"),
                    .log_folder = option_text(invocation, "out"),
                    .first_port = (uint16_t)port,
                    .uses_tls = option_given(invocation, "tls")},
        .name = option_text(invocation, "name"),
        .program = invocation->program,
        .on_ready = on_ready,
    };
    return launch_check(&request->launch, error);
}

static int keep_up(const struct request *request)
{
    const char *folder = request->launch.options.log_folder;
    struct output_folder out = {0};
    struct error error;
    scenario_run_plan_files(&request->scenario, ".", &out);
    if (folder != NULL && !output_folder_open(&out, folder, NULL, &error)) {
        output_folder_close(&out);
        return cli_refuse(&error);
    }
    struct run_result result;
    int status = launch_run(&request->launch, &result);
    if (result.outcome != RUN_INTERRUPTED) {
        terminal_complain(result.failure);
        status = EXIT_BAD_INPUT;
    } else if (status < 0) {
        status = request->launch.program != NULL ? EXIT_INTERRUPTED : EXIT_AS_EXPECTED;
    }
    run_result_free(&result);
    output_folder_close(&out);
    return status;
}

static int keep_up_in_background(struct request *request)
{
    int ends[2];
    struct error error;
    pid_t keeper = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    if (keeper < 0) {
        error_format(&error, errno, "cannot go into the background");
        return cli_refuse(&error);
    }
    close(ends[keeper != 0]);
    if (keeper == 0) {
        request->readiness = ends[1];
        return keep_up(request);
    }
    char byte;
    int status = 0;
    if (read(ends[0], &byte, 1) != 1) {
        waitpid(keeper, &status, 0);
    }
    close(ends[0]);
    return WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILED;
}

static int run_up(const struct invocation *invocation)
{
    struct request request = {.scenario.name = "up", .readiness = -1};
    struct error error;
    int status = !read_request(invocation, &request, &error) ? cli_refuse(&error)
                 : invocation->program != NULL || option_given(invocation, "foreground")
                     ? keep_up(&request)
                     : keep_up_in_background(&request);
    scenario_free(&request.scenario);
    return status;
}

const struct cli_command cli_up = {
    .name = "up",
    .summary = "Start a primary and its replicas, for your own clients",
    .details =
        "It prints the nodes' addresses, and leaves them running until 'lapse down'. With a "
        "COMMAND it runs that instead, takes the cluster down, and exits with its status. The "
        "command gets LAPSE_PRIMARY, LAPSE_NODE_A, LAPSE_NODE_B and so on as URLs, and can "
        "call 'lapse clock', 'lapse promote' and the other fault commands.",
    .takes_program = true,
    .options =
        (const struct cli_option[]){
            {"replicas", "N", "How many replicas (default 2)", false},
            {"server", "PATH", "Run this server in place of lapse-server", false},
            {"port", "FIRST", "Use this port and the following ones, instead of any free ones",
             false},
            {"tls", NULL, "Use TLS for clients and replication, with throwaway certificates",
             false},
            {"config", "NAME=VALUE", "Give every node a directive", true},
            CONFIG_FILE_OPTION,
            DATE_OPTION,
            {"no-auth", NULL, "Give the nodes no password, so that any local user can use them",
             false},
            {"name", "NAME", "Name the cluster, for --cluster", false},
            {"out", "DIR", "Keep the nodes' logs there", false},
            {"foreground", NULL, "Stay in the foreground until Ctrl-C", false},
            {0},
        },
    .examples =
        (const struct cli_example[]){
            {"lapse up --port 7000", "a on 7000, b on 7001 and c on 7002"},
            {"lapse up --server redis-server -- pytest", "Run your tests against real Redis"},
            {0},
        },
    .run = run_up,
};
