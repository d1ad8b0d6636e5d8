#include "harness/driver/node_config.h"

#include "harness/scenario/config_file.h"
#include "harness/scenario/topology.h"

static void set(struct node_config *config, struct setting setting)
{
    for (size_t i = 0; i < config->passed.count && !setting_accumulates(setting.name); i++) {
        if (strcmp(config->passed.items[i].name, setting.name) == 0) {
            ARRAY_REMOVE(&config->passed, i);
            break;
        }
    }
    ARRAY_PUSH(&config->passed, setting);
}

static bool knows(const struct server *server, const char *name)
{
    return !server_lacks(server, LACK_TUNING, name) && !server_lacks(server, LACK_DIRECTIVE, name);
}

static void set_all(struct node_config *config, struct settings settings,
                    const struct server *server, bool is_from_file)
{
    for (size_t i = 0; i < settings.count; i++) {
        struct setting setting = settings.items[i];
        if (setting_is_for_sentinels(setting.name)) {
            continue;
        }
        if (is_from_file && setting_is_owned(setting)) {
            ARRAY_PUSH(&config->owned, setting);
        } else if (knows(server, setting.name)) {
            set(config, setting);
        } else {
            ARRAY_PUSH(&config->unknown, setting);
        }
    }
}

static void set_for_sentinel(struct node_config *config, struct settings settings, bool is_own)
{
    for (size_t i = 0; i < settings.count; i++) {
        if (is_own || setting_is_for_sentinels(settings.items[i].name)) {
            set(config, settings.items[i]);
        }
    }
}

/* Redis's own defaults would make each failover take half a minute. */
static struct node_config sentinel_config_make(const struct scenario *scenario, size_t variant,
                                               size_t member)
{
    static const char *const majorities[SCENARIO_MAX_SENTINELS / 2 + 1] = {"1", "2", "3", "4", "5"};
    struct node_config config = {0};
    set(&config,
        (struct setting){SENTINEL_PREFIX "quorum", majorities[scenario->sentinels.count / 2], 0});
    set(&config, (struct setting){SENTINEL_PREFIX "down-after-milliseconds", "1000", 0});
    set(&config, (struct setting){SENTINEL_PREFIX "failover-timeout", "3000", 0});
    set_for_sentinel(&config, scenario->config, false);
    if (scenario->variants.count > 0) {
        set_for_sentinel(&config, scenario->variants.items[variant].config, false);
    }
    set_for_sentinel(&config, scenario_member(scenario, member)->config, true);
    return config;
}

struct node_config node_config_make(const struct scenario *scenario, size_t variant, size_t node,
                                    const struct server *server)
{
    if (scenario_is_sentinel(scenario, node)) {
        return sentinel_config_make(scenario, variant, node);
    }
    const struct scenario_node *plan = &scenario->nodes.items[node];
    struct node_config config = {0};
    /* Like the password, this only lets clients in. Scenarios hold reaping back with DEBUG. */
    if (knows(server, "enable-debug-command")) {
        set(&config, (struct setting){"enable-debug-command", "yes", 0});
    }
    if (scenario_is_cluster(scenario)) {
        set(&config, (struct setting){"cluster-enabled", "yes", 0});
        /* Redis's own default would make each failover take twenty seconds. */
        set(&config, (struct setting){"cluster-node-timeout", "2000", 0});
    }
    set_all(&config, scenario->config_file.settings, server, true);
    set_all(&config, plan->config_file.settings, server, true);
    set_all(&config, scenario->config, server, false);
    if (scenario->variants.count > 0) {
        set_all(&config, scenario->variants.items[variant].config, server, false);
    }
    set_all(&config, plan->config, server, false);
    return config;
}

void node_config_free(struct node_config *config)
{
    ARRAY_FREE(&config->passed);
    ARRAY_FREE(&config->unknown);
    ARRAY_FREE(&config->owned);
}
