/* The password that the nodes ask for: the user's own, or else one that is made for the run. */
#include <inttypes.h>

#include "harness/run/runner.h"

/* What a server's description sets comes last, and so wins. */
static const char *find(const struct server *server, const struct node_config *config,
                        const char *name)
{
    return settings_value(server->driver->config, name,
                          settings_value(node_config_settings(config), name, NULL));
}

/* What the first node that has this directive sets it to, or NULL. */
static const char *first_value(const struct run *run, const char *name)
{
    const struct stage *stage = &run->stage;
    const char *value = NULL;
    for (size_t node = 0; value == NULL && node < stage->scenario->nodes.count; node++) {
        struct node_config config = node_config_make(stage->scenario, run->request.variant, node,
                                                     stage_server(stage, node));
        value = find(stage_server(stage, node), &config, name);
        node_config_free(&config);
    }
    return value;
}

static bool can_ask_for_one(const struct stage *stage)
{
    for (size_t node = 0; node < stage->scenario->nodes.count; node++) {
        if (server_lacks(stage_server(stage, node), LACK_DIRECTIVE, "requirepass")) {
            return false;
        }
    }
    return true;
}

void run_choose_password(struct run *run)
{
    struct stage *stage = &run->stage;
    const char *own = first_value(run, "requirepass");
    bool may_choose = own == NULL && !run->request.has_no_auth && can_ask_for_one(stage);
    /* A replica's settings alone, from production, work if its primary asks for that password. */
    own = may_choose ? first_value(run, "masterauth") : own;
    if (own != NULL && own[0] != '\0') {
        stage->password = text_copy(own);
    } else if (may_choose && !stage->cluster->is_simulated) {
        const char *earlier = run->request.generated_password;
        stage->password = earlier != NULL
                              ? text_copy(earlier)
                              : text_format("%016" PRIx64 "%016" PRIx64, host_entropy(stage->host),
                                            host_entropy(stage->host));
        stage->is_password_generated = true;
    }
    if (stage->password != NULL) {
        secrets_add(&stage->history->secrets, slice_of(stage->password));
    }
}

void run_free_passwords(struct run *run)
{
    for (size_t node = 0; node < SCENARIO_MAX_NODES; node++) {
        free(run->stage.nodes[node].password);
    }
    free(run->stage.password);
}

static void set_password(struct run *run, size_t node, struct slice password)
{
    free(run->stage.nodes[node].password);
    run->stage.nodes[node].password = slice_to_text(password);
}

void run_add_passwords(struct run *run, size_t node, struct node_config *config)
{
    const struct stage *stage = &run->stage;
    if (stage->password == NULL) {
        return;
    }
    const struct server *server = stage_server(stage, node);
    if (find(server, config, "requirepass") == NULL) {
        ARRAY_PUSH(&config->passed, (struct setting){"requirepass", stage->password, 0});
    }
    set_password(run, node, slice_of(find(server, config, "requirepass")));
    size_t upstream = stage->nodes[node].upstream;
    const char *theirs = upstream != NODE_NONE ? stage_password(stage, upstream) : stage->password;
    if (theirs != NULL && find(server, config, "masterauth") == NULL) {
        ARRAY_PUSH(&config->passed, (struct setting){"masterauth", theirs, 0});
    }
}

void run_follow_password(struct run *run, size_t node, struct command_line command)
{
    const struct slice *args = command.args;
    if (command.count < 4 || !slice_is(args[0], "config") || !slice_is(args[1], "set")) {
        return;
    }
    for (size_t i = 2; i + 1 < command.count; i += 2) {
        if (slice_is(args[i], "requirepass")) {
            set_password(run, node, args[i + 1]);
        }
    }
}
