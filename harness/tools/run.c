/* lapse run */
#include <math.h>

#include "base/number.h"
#include "harness/cli/commands.h"
#include "harness/cli/rule_options.h"
#include "harness/cluster/process/programs.h"
#include "harness/cluster/sim/plant.h"
#include "harness/scenario/units.h"
#include "harness/tools/run/config_option.h"
#include "harness/tools/run/matrix.h"
#include "harness/tools/run/start_date.h"

static bool read_scale(const char *text, int64_t *scale_ppm, struct error *error)
{
    double factor;
    if (parse_double(slice_of(text), &factor) && factor > 0 && factor <= 1000) {
        *scale_ppm = llround(factor * MILLION);
    } else if (!unit_parse(&unit_percent, slice_of(text), scale_ppm)) {
        *scale_ppm = 0;
    }
    return (*scale_ppm > 0 && *scale_ppm <= 1000 * MILLION) ||
           error_set(error, "--scale takes a factor up to 1000, such as 0.01 or 1%%, not '%s'",
                     text);
}

static bool read_common(const struct invocation *invocation, struct scenario_run *common,
                        struct error *error)
{
    struct launch *launch = &common->launch;
    const char *plant = option_text(invocation, "plant");
    int64_t seed = 0;
    common->config_file = option_text(invocation, "config-file");
    common->scale = option_text(invocation, "scale");
    common->date = option_text(invocation, "date");
    common->has_seed = option_given(invocation, "seed");
    launch->is_simulated = option_given(invocation, "sim") || plant != NULL;
    launch->shows_progress = true;
    launch->request.has_no_auth = option_given(invocation, "no-auth");
    if (plant != NULL && option_given(invocation, "server")) {
        return error_set(error, "a bug can be planted only in lapse-server; leave out --server");
    }
    bool ok =
        option_integer(invocation, "seed", 0, INT64_MAX, &seed, error) &&
        (plant == NULL || (launch->plant = plant_find(plant, error)) != NULL) &&
        (common->scale == NULL || read_scale(common->scale, &launch->request.scale_ppm, error));
    launch->request.seed = (uint64_t)seed;
    return ok;
}

static bool read_matrix(const struct invocation *invocation, struct matrix *matrix,
                        struct error *error)
{
    bool ok = read_common(invocation, &matrix->common, error) &&
              rule_options_read(invocation, &matrix->common.rules, error);
    ARRAY_EACH(operand, &invocation->operands) {
        ok = ok && catalog_add(&matrix->entries, *operand, error);
    }
    ARRAY_EACH(entry, &matrix->entries) {
        rules_add(&entry->scenario.rules, &matrix->common.rules);
        ok = ok && config_option_apply(&entry->scenario, invocation, error);
        ok = ok && start_date_choose(&entry->scenario, invocation,
                                     matrix->common.launch.is_simulated, error);
    }
    for (size_t i = 0; ok && (i == 0 || option_text_at(invocation, "server", i) != NULL); i++) {
        struct matrix_column column = {.server = option_text_at(invocation, "server", i)};
        const struct server *server =
            column.server != NULL ? programs_find_server(column.server, error) : &simulated_server;
        ok = server != NULL;
        column.title = ok ? server->title : NULL;
        ARRAY_PUSH(&matrix->columns, column);
    }
    matrix->writes_markdown = option_given(invocation, "markdown");
    return ok && matrix_check(matrix, error);
}

static int run_scenarios(const struct invocation *invocation)
{
    struct matrix matrix = {0};
    struct error error;
    struct output_folder out = {0};
    bool ok = read_matrix(invocation, &matrix, &error);
    if (ok) {
        matrix_plan_files(&matrix, &out);
        ok = output_folder_open(&out, option_text(invocation, "out"), "lapse-run", &error);
    }
    matrix.out = &out;
    int status = ok ? matrix_run(&matrix) : cli_refuse(&error);
    catalog_free(&matrix.entries);
    rule_options_free(&matrix.common.rules);
    ARRAY_FREE(&matrix.columns);
    output_folder_close(&out);
    return status;
}

const struct cli_command cli_run = {
    .name = "run",
    .operands = "NAME|FILE|DIR...",
    .summary = "Run scenarios, and judge what the clients saw",
    .details = "One scenario is told step by step. Several, or several servers, give a table. "
               "'" WHOLE_LIBRARY
               "' is every built-in scenario. A run leaves history.jsonl, result.json, junit.xml, "
               "report.html and the nodes' logs in its folder.",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .options =
        (const struct cli_option[]){
            {"sim", NULL, "Run in the simulator, on virtual time, with or without --server", false},
            {"seed", "N", "Seed the workloads and the simulator (default 1)", false},
            {"server", "PATH",
             "Run this server, such as redis-server, or the one that a YAML file describes", true},
            {"out", "DIR", "Leave the files there, instead of in a new temporary folder", false},
            CONFIG_FILE_OPTION,
            RULE_OPTIONS,
            {"scale", "FACTOR", "Multiply the sizes of fills, as in 0.01", false},
            {"plant", "BUG", "Simulate nodes with a bug from 'lapse explore --list-plants'", false},
            DATE_OPTION,
            {"no-auth", NULL, "Give the nodes no password, so that any local user can use them",
             false},
            {"markdown", NULL, "Print only the table, as Markdown", false},
            {0},
        },
    .examples =
        (const struct cli_example[]){
            {"lapse run demo", "Watch a key expire across a cluster, and a failover"},
            {"lapse run my.yaml --sim --seed 7", "The same seed gives the same history"},
            {"lapse run conformance --sim --server redis-server",
             "Hold a server to the rules that Redis and Valkey share"},
            {"lapse run all --scale 0.01 --server redis-server --server valkey-server",
             "Compare two servers on the whole library"},
            {0},
        },
    .run = run_scenarios,
};
