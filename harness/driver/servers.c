#include "harness/driver/servers.h"

#include "base/number.h"

enum {
    FAMILY_COUNT = SERVER_OTHER + 1,
    ALL = 0,
    NONE = INT32_MAX,
};

static const struct {
    const char *name;
    const char *banner; /* how the output of --version starts */
} families[FAMILY_COUNT] = {
    [SERVER_LAPSE] = {"lapse-server", "lapse-server"},
    [SERVER_REDIS] = {"Redis", "Redis server"},
    [SERVER_VALKEY] = {"Valkey", "Valkey server"},
    [SERVER_OTHER] = {"another server", ""},
};

/* The directives that the harness sets, or that some servers do not know. */
static const struct {
    const char *name;
    const char *harness_value;
    int since[FAMILY_COUNT]; /* the first major version of lapse-server, Redis, Valkey and others */
} directives[] = {
    {"save", "", {ALL, ALL, ALL, ALL}},
    /* A sync through a file would leave a dump.rdb that the scenario never asked for. */
    {"repl-diskless-sync", "yes", {ALL, ALL, ALL, ALL}},
    {"repl-diskless-sync-delay", "0", {ALL, ALL, ALL, ALL}},
    {"enable-debug-command", "yes", {ALL, 7, ALL, ALL}},
    /* The proxy follows a sync on one connection. */
    {"repl-rdb-channel", "no", {NONE, 8, NONE, NONE}},
    {"expire-engine", NULL, {ALL, NONE, NONE, NONE}},
    {"snapshot-expired-keys", NULL, {ALL, NONE, NONE, NONE}},
    {"script-time-limit", NULL, {ALL, NONE, NONE, NONE}},
    {"script-memory-limit", NULL, {ALL, NONE, NONE, NONE}},
    {"rdb-version-check", NULL, {ALL, NONE, 8, NONE}},
    {"rdb-skip-unsupported", NULL, {ALL, NONE, NONE, NONE}},
};

static int take_number(struct slice *version)
{
    int64_t number = 0;
    parse_int64(slice_take_until(version, '.'), &number);
    return (int)number;
}

void server_identify(struct slice version_line, struct server_identity *server)
{
    *server = (struct server_identity){0};
    while (!slice_starts_with(version_line, families[server->family].banner)) {
        server->family++;
    }
    slice_take_until(&version_line, '=');
    struct slice version = slice_take_until(&version_line, ' ');
    server->major = take_number(&version);
    server->minor = take_number(&version);
    server->patch = take_number(&version);
}

void server_describe(struct buffer *out, const struct server_identity *server)
{
    buffer_append_text(out, families[server->family].name);
    if (server->family == SERVER_REDIS || server->family == SERVER_VALKEY) {
        buffer_printf(out, " %d.%d.%d", server->major, server->minor, server->patch);
    }
}

bool server_holds_stream_after_sync(const struct server_identity *server)
{
    return server->family != SERVER_LAPSE;
}

/* The first versions that have it, as 100 × major + minor. */
static const struct {
    const char *description;
    int since[FAMILY_COUNT];
} features[FEATURE_COUNT] = {
    [FEATURE_REDIS_7] = {"the commands of Redis 7.0", {ALL, 700, ALL, ALL}},
    [FEATURE_FIELD_TTLS] = {"hash-field TTLs", {ALL, 704, 900, NONE}},
    [FEATURE_HSETEX] = {"HSETEX and HGETEX", {ALL, 800, 900, NONE}},
    [FEATURE_IFEQ] = {"SET with IFEQ", {ALL, 804, 801, NONE}},
    [FEATURE_TRACKING] = {"CLIENT TRACKING", {NONE, ALL, ALL, ALL}},
    [FEATURE_SIMULATOR] = {"the simulator", {ALL, ALL, ALL, ALL}},
    [FEATURE_LAPSE] = {"lapse-server", {ALL, NONE, NONE, NONE}},
};

bool server_has(const struct server_identity *server, enum feature feature)
{
    return 100 * server->major + server->minor >= features[feature].since[server->family];
}

bool server_meets_needs(const struct server_identity *server, const struct scenario *scenario,
                        struct error *error)
{
    if (server_has(server, scenario->needs)) {
        return true;
    }
    error_format(error, 0, "it needs %s", features[scenario->needs].description);
    return scenario_locate(scenario, 0, error);
}

static bool knows(const struct server_identity *server, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        if (strcmp(directives[i].name, name) == 0) {
            return server->major >= directives[i].since[server->family];
        }
    }
    return true;
}

static void set(struct node_config *config, struct setting setting)
{
    ARRAY_EACH(each, &config->passed) {
        if (strcmp(each->name, setting.name) == 0) {
            *each = setting;
            return;
        }
    }
    ARRAY_PUSH(&config->passed, setting);
}

static void set_all(struct node_config *config, struct settings settings,
                    const struct server_identity *server)
{
    for (size_t i = 0; i < settings.count; i++) {
        if (knows(server, settings.items[i].name)) {
            set(config, settings.items[i]);
        } else {
            ARRAY_PUSH(&config->withheld, settings.items[i]);
        }
    }
}

struct node_config node_config_make(const struct scenario *scenario, size_t variant, size_t node,
                                    const struct server_identity *server)
{
    struct node_config config = {0};
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        if (directives[i].harness_value != NULL && knows(server, directives[i].name)) {
            set(&config, (struct setting){directives[i].name, directives[i].harness_value, 0});
        }
    }
    set_all(&config, scenario->config, server);
    if (scenario->variants.count > 0) {
        set_all(&config, scenario->variants.items[variant].config, server);
    }
    set_all(&config, scenario->nodes.items[node].config, server);
    return config;
}

void node_config_free(struct node_config *config)
{
    ARRAY_FREE(&config->passed);
    ARRAY_FREE(&config->withheld);
}
