#include "harness/driver/node_config.h"

#include "harness/scenario/config_file.h"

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
        if (is_from_file && setting_is_owned(setting)) {
            ARRAY_PUSH(&config->owned, setting);
        } else if (knows(server, setting.name)) {
            set(config, setting);
        } else {
            ARRAY_PUSH(&config->unknown, setting);
        }
    }
}

struct node_config node_config_make(const struct scenario *scenario, size_t variant, size_t node,
                                    const struct server *server)
{
    const struct scenario_node *plan = &scenario->nodes.items[node];
    struct node_config config = {0};
    /* Like the password, this only lets clients in. Scenarios hold reaping back with DEBUG. */
    if (knows(server, "enable-debug-command")) {
        set(&config, (struct setting){"enable-debug-command", "yes", 0});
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
