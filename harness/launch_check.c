/* What can be refused before any node starts. */
#include <errno.h>
#include <unistd.h>

#include "harness/cluster/process/programs.h"
#include "harness/launch.h"
#include "harness/scenario/topology.h"
#include "server/config/config.h"
#include "server/config/directive.h"
#include "server/config/foreign.h"

/* Another server may take values and directives that ours refuses, so there only typos count. */
static bool check_setting(const struct setting *setting, const struct server *server,
                          struct error *error)
{
    struct slice words[] = {slice_of(setting->name), slice_of(setting->value)};
    if (setting_is_for_sentinels(setting->name) || server->driver->has_own_directives ||
        (!server_has(server, FEATURE_LAPSE) &&
         (directive_find(words[0]) != NULL ||
          foreign_directive_judge(words[0], words[1], error) != FOREIGN_UNKNOWN ||
          config_suggest(words[0]).nearest == NULL))) {
        return true;
    }
    struct config *config = config_new();
    bool ok = config_set(config, words, COUNT_OF(words), error);
    config_free(config);
    return ok;
}

static bool check_settings(const struct scenario *scenario, struct settings settings,
                           const struct server *server, struct error *error)
{
    for (size_t i = 0; i < settings.count; i++) {
        if (!check_setting(&settings.items[i], server, error)) {
            return scenario_locate(scenario, settings.items[i].line, error);
        }
    }
    return true;
}

static const struct server *find_server(const struct launch *launch,
                                        const struct scenario_node *node, struct error *error)
{
    const char *name = node->server != NULL ? node->server : launch->options.server;
    return name == NULL ? &simulated_server : programs_find_server(name, error);
}

/* On virtual time, much of a real server's work is free. */
static bool lacks_timings(const struct launch *launch)
{
    const struct scenario *scenario = launch->request.scenario;
    bool has_program = launch->options.server != NULL;
    ARRAY_EACH(node, &scenario->nodes) {
        has_program = has_program || node->server != NULL;
    }
    return scenario->needs == FEATURE_TIMINGS && launch->is_simulated && has_program;
}

/* A server that cannot be found is left to launch_check. */
bool launch_lacks(const struct launch *launch, struct need *need)
{
    const struct scenario *scenario = launch->request.scenario;
    if (lacks_timings(launch)) {
        *need = (struct need){.what = "real time"};
        return true;
    }
    struct error ignored;
    const struct server *server = find_server(launch, &(struct scenario_node){0}, &ignored);
    if (server != NULL && server_lacks_feature(server, scenario, need)) {
        return true;
    }
    for (size_t node = 0; node < scenario->nodes.count; node++) {
        server = find_server(launch, &scenario->nodes.items[node], &ignored);
        if (server != NULL && server_lacks_for_node(server, scenario, node, need)) {
            return true;
        }
    }
    return false;
}

static bool check_node(const struct launch *launch, const struct scenario_node *node,
                       struct error *error)
{
    const struct scenario *scenario = launch->request.scenario;
    const struct server *server = find_server(launch, node, error);
    if (server == NULL) {
        return node->server != NULL && scenario_locate(scenario, node->line, error);
    }
    if (node->rdb != NULL && access(node->rdb, R_OK) != 0) {
        error_format(error, errno, "cannot read %s", node->rdb);
        return scenario_locate(scenario, node->line, error);
    }
    ARRAY_EACH(variant, &scenario->variants) {
        if (!check_settings(scenario, variant->config, server, error)) {
            return false;
        }
    }
    return check_settings(scenario, scenario->config, server, error) &&
           check_settings(scenario, node->config, server, error);
}

bool launch_check(const struct launch *launch, struct error *error)
{
    struct need need;
    if (launch_lacks(launch, &need)) {
        error_format(error, 0, "it needs %s%s%s", need.what,
                     lacks_timings(launch) ? "; leave out --sim" : ", which its server lacks",
                     need.advice != NULL ? need.advice : "");
        return scenario_locate(launch->request.scenario, need.line, error);
    }
    ARRAY_EACH(node, &launch->request.scenario->nodes) {
        if (!check_node(launch, node, error)) {
            return false;
        }
    }
    ARRAY_EACH(sentinel, &launch->request.scenario->sentinels) {
        if (programs_find_sentinel(sentinel->server, launch->options.server, error) == NULL) {
            return scenario_locate(launch->request.scenario, sentinel->line, error);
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
