/* What can be refused before any node starts. */
#include <errno.h>
#include <unistd.h>

#include "harness/cluster/process/programs.h"
#include "harness/launch.h"
#include "server/config/config.h"
#include "server/config/directive.h"
#include "server/config/foreign.h"

/* Another server may take values and directives that ours refuses, so there only typos count. */
static bool check_setting(const struct setting *setting, bool is_ours, struct error *error)
{
    struct slice words[] = {slice_of(setting->name), slice_of(setting->value)};
    if (!is_ours && (directive_find(words[0]) != NULL ||
                     foreign_directive_judge(words[0], words[1], error) != FOREIGN_UNKNOWN ||
                     config_suggest(words[0]).nearest == NULL)) {
        return true;
    }
    struct config *config = config_new();
    bool ok = config_set(config, words, COUNT_OF(words), error);
    config_free(config);
    return ok;
}

static bool check_settings(const struct scenario *scenario, struct settings settings, bool is_ours,
                           struct error *error)
{
    for (size_t i = 0; i < settings.count; i++) {
        if (!check_setting(&settings.items[i], is_ours, error)) {
            return scenario_locate(scenario, settings.items[i].line, error);
        }
    }
    return true;
}

static bool check_node(const struct launch *launch, const struct scenario_node *node,
                       struct error *error)
{
    const struct scenario *scenario = launch->request.scenario;
    const char *server = node->server != NULL ? node->server : launch->options.server;
    struct server_identity identity = {0};
    if (server != NULL) {
        char *path = programs_find_server(server, &identity, error);
        bool is_found = path != NULL;
        free(path);
        if (!is_found) {
            return node->server != NULL && scenario_locate(scenario, node->line, error);
        }
    }
    if (node->rdb != NULL && access(node->rdb, R_OK) != 0) {
        error_format(error, errno, "cannot read %s", node->rdb);
        return scenario_locate(scenario, node->line, error);
    }
    bool is_ours = identity.family == SERVER_LAPSE;
    ARRAY_EACH(variant, &scenario->variants) {
        if (!check_settings(scenario, variant->config, is_ours, error)) {
            return false;
        }
    }
    return check_settings(scenario, scenario->config, is_ours, error) &&
           check_settings(scenario, node->config, is_ours, error);
}

bool launch_check(const struct launch *launch, struct error *error)
{
    ARRAY_EACH(node, &launch->request.scenario->nodes) {
        if (!check_node(launch, node, error)) {
            return false;
        }
    }
    return true;
}

bool launch_can_simulate(const char *server, struct error *error)
{
    struct scenario trial;
    if (!scenario_parse(&trial, "trial", SLICE("{nodes: {a: {}}, steps: [{sleep: 1s}]}"), error)) {
        return false;
    }
    trial.path = NULL; /* so that no message names it */
    struct run_result result;
    launch_run(&(struct launch){.request.scenario = &trial,
                                .is_simulated = true,
                                .options.server = server},
               &result);
    bool ok = result.outcome == RUN_COMPLETED || error_set(error, "%s", result.failure);
    run_result_free(&result);
    scenario_free(&trial);
    return ok;
}
