/* lapse up */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/words.h"
#include "harness/cli/commands.h"
#include "harness/cli/rule_options.h"
#include "harness/cluster/process/environment.h"
#include "harness/launch.h"
#include "harness/scenario/field.h"
#include "harness/scenario/topology.h"
#include "harness/tools/narration.h"
#include "harness/tools/run/config_option.h"
#include "harness/tools/run/scenario_run.h"
#include "harness/tools/run/start_date.h"

enum {
    MOST_NODES = 26 /* a to z */
};

#define DEFAULT_HISTORY_LIMIT (128 * MIB)
#define LEAST_HISTORY_LIMIT (512 * KIB)

struct request {
    struct scenario scenario;
    struct launch launch;
    struct output_folder out;
    int verdict;   /* as an exit status */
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
    for (size_t node = 0; node < scenario_member_count(stage->scenario); node++) {
        buffer_printf(&text, "%s  %s  ", stage_node_name(stage, node),
                      scenario_is_sentinel(stage->scenario, node) ? "Sentinel"
                      : stage->nodes[node].upstream == NODE_NONE  ? "primary"
                                                                  : "replica");
        environment_append_url(&text, stage, node, out == stdout && stage->is_password_generated);
        buffer_append_byte(&text, '\n');
    }
    buffer_append_text(&text, "LAPSE_URL   ");
    environment_append_url(&text, stage, NODE_NONE, out == stdout && stage->is_password_generated);
    buffer_printf(&text, "  leads to whichever node is the primary%s\n",
                  scenario_is_cluster(stage->scenario) ? " of the first shard" : "");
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

static int conclude(struct run_result *result, struct verdict_request *verdict, struct buffer *text,
                    void *context)
{
    struct request *request = context;
    struct error error;
    bool is_displaced = request->out.path != NULL &&
                        !output_folder_check_free(&request->out, request->out.path,
                                                  REPORT_FILES " " HISTORY_FILE, &error);
    if (is_displaced) {
        buffer_printf(text, "%s\n", error.message);
        output_folder_close(&request->out);
    }
    bool needs_folder = request->out.path == NULL && result->history.operations.count > 0;
    if (result->outcome == RUN_REFUSED) {
        buffer_printf(text, "%s\n", result->failure);
        request->verdict = EXIT_BAD_INPUT;
    } else if (needs_folder && !output_folder_open(&request->out, NULL, "lapse-up", &error)) {
        buffer_printf(text, "%s\n", error.message);
        request->verdict = EXIT_BAD_INPUT;
    } else {
        verdict->folder = request->out.path;
        int status = verdict_give(result, verdict, text);
        request->verdict = is_displaced ? EXIT_BAD_INPUT : status;
    }
    output_folder_close(&request->out);
    if (request->verdict == EXIT_BAD_INPUT) {
        buffer_truncate(text, slice_trim(buffer_slice(text)).length);
        terminal_complain(buffer_text(text));
        buffer_append_byte(text, '\n');
    } else {
        terminal_tell(buffer_text(text));
    }
    return request->verdict;
}

static bool read_history_limit(const struct invocation *invocation, size_t *limit,
                               struct error *error)
{
    const char *text = option_text(invocation, "history-limit");
    int64_t bytes = DEFAULT_HISTORY_LIMIT;
    bool ok = text == NULL || (unit_parse(&unit_bytes, slice_of(text), &bytes) &&
                               bytes >= (int64_t)LEAST_HISTORY_LIMIT);
    *limit = (size_t)bytes;
    return ok ||
           error_set(error, "--history-limit takes a size from 512kb up, such as 1gb, not '%s'",
                     text);
}

static bool add_members(const struct invocation *invocation, struct scenario *scenario,
                        struct error *error)
{
    bool is_cluster = option_given(invocation, "shards");
    int64_t shards = 1;
    int64_t replicas = is_cluster ? 1 : 2;
    int64_t sentinels = 0;
    if (!option_integer(invocation, "shards", 1, MOST_NODES, &shards, error) ||
        !option_integer(invocation, "sentinels", 0, SCENARIO_MAX_SENTINELS, &sentinels, error) ||
        !option_integer(invocation, "replicas", 0, MOST_NODES - 1, &replicas, error)) {
        return false;
    }
    int64_t nodes = shards * (replicas + 1);
    if (nodes > MOST_NODES || nodes + sentinels > SCENARIO_MAX_NODES) {
        return error_set(error,
                         "there is room for %d nodes, or %d with the Sentinels; lower --replicas",
                         MOST_NODES, SCENARIO_MAX_NODES);
    }
    for (int64_t node = 0; node < nodes; node++) {
        char letter = (char)('a' + node);
        const char *name = scenario_keep(scenario, (struct slice){&letter, 1});
        ARRAY_PUSH(
            &scenario->nodes,
            (struct scenario_node){.name = name, .replicaof = {node >= shards, node % shards}});
    }
    scenario->topology = is_cluster ? TOPOLOGY_CLUSTER : TOPOLOGY_REPLICATION;
    scenario_add_sentinels(scenario, (size_t)sentinels);
    return true;
}

static bool read_request(const struct invocation *invocation, struct request *request,
                         struct error *error)
{
    int64_t port = 0;
    size_t history_limit;
    struct scenario *scenario = &request->scenario;
    if (!add_members(invocation, scenario, error) ||
        !option_integer(invocation, "port", 1,
                        UINT16_MAX - (int64_t)scenario_member_count(scenario), &port, error) ||
        !rule_options_read(invocation, &scenario->rules, error) ||
        !read_history_limit(invocation, &history_limit, error) ||
        !add_settings(invocation, scenario, error) ||
        !config_option_apply(scenario, invocation, error) ||
        !start_date_choose(scenario, invocation, false, error)) {
        return false;
    }
    request->launch = (struct launch){
        .request = {.scenario = scenario,
                    .stays_up = true,
                    .has_no_auth = option_given(invocation, "no-auth"),
                    .context = request},
        .options = {.server = option_text(invocation, "server"),
                    .log_folder = option_text(invocation, "out"),
                    .uses_tls = option_given(invocation, "tls")},
        .first_port = (uint16_t)port,
        .history_limit = history_limit,
        .name = option_text(invocation, "name"),
        .program = invocation->program,
        .on_ready = on_ready,
        .conclude = conclude,
    };
    return topology_check(scenario, error) && launch_check(&request->launch, error);
}

static int keep_up(struct request *request)
{
    const char *folder = request->launch.options.log_folder;
    struct error error;
    scenario_run_plan_files(&request->scenario, ".", &request->out);
    if (folder != NULL && !output_folder_open(&request->out, folder, NULL, &error)) {
        output_folder_close(&request->out);
        return cli_refuse(&error);
    }
    struct run_result result;
    int status = launch_run(&request->launch, &result);
    run_result_free(&result);
    if (status < 0 && request->launch.program != NULL && request->verdict != EXIT_BAD_INPUT) {
        return EXIT_INTERRUPTED;
    }
    return status > 0 ? status : request->verdict;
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
    rule_options_free(&request.scenario.rules);
    scenario_free(&request.scenario);
    return status;
}

const struct cli_command cli_up = {
    .name = "up",
    .summary = "Start a primary and its replicas, and judge what your own clients do",
    .details =
        "It prints the addresses, and leaves the nodes running until 'lapse down'. Every command "
        "that a client sends there is recorded. With a COMMAND it runs that, takes the cluster "
        "down, and gives a verdict. It exits with the command's status, or with the verdict's if "
        "that was 0. The command gets LAPSE_URL, LAPSE_NODE_A, LAPSE_NODE_B and so on as URLs, and "
        "can call 'lapse failover', 'lapse clock' and the other fault commands.",
    .takes_program = true,
    .options =
        (const struct cli_option[]){
            {"replicas", "N",
             "How many replicas (default 2), or how many for each shard (default 1)", false},
            {"shards", "N", "Start a Redis Cluster of this many shards", false},
            {"sentinels", "N", "Start this many Sentinels, which do the failovers", false},
            {"server", "PATH", "Run this server in place of lapse-server", false},
            {"port", "FIRST", "Use this port and the following ones, with LAPSE_URL's last", false},
            {"tls", NULL, "Use TLS for clients and replication, with throwaway certificates",
             false},
            {"config", "NAME=VALUE", "Give every node a directive", true},
            CONFIG_FILE_OPTION,
            DATE_OPTION,
            {"no-auth", NULL, "Give the nodes no password, so that any local user can use them",
             false},
            {"name", "NAME", "Name the cluster, for --cluster", false},
            RULE_OPTIONS,
            {"out", "DIR", "Keep the history, the result, the report and the nodes' logs there",
             false},
            {"history-limit", "BYTES",
             "Judge and drop the history whenever it is this large (default 128mb)", false},
            {"foreground", NULL, "Stay in the foreground until Ctrl-C", false},
            {0},
        },
    .examples =
        (const struct cli_example[]){
            {"lapse up --port 7000",
             "a on 7000, b on 7001, c on 7002, and the current primary on 7003"},
            {"lapse up --server redis-server -- pytest", "Run your tests against real Redis"},
            {"lapse up --forbid double-lock -- npm test", "Fail if a lock ever has two holders"},
            {0},
        },
    .run = run_up,
};
