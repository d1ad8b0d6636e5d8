#include "harness/scenario/topology.h"

#include "base/number.h"
#include "harness/scenario/format.h"

#define SENTINEL_OPTIONS                                                                           \
    "quorum down-after-milliseconds failover-timeout parallel-syncs "                              \
    "master-reboot-down-after-period"

static bool check_sentinel_setting(const struct scenario *scenario, const struct setting *setting,
                                   struct error *error)
{
    struct slice option = slice_skip(slice_of(setting->name), strlen(SENTINEL_PREFIX));
    bool is_quorum = slice_is(option, "quorum");
    int64_t number;
    if (scenario->sentinels.count == 0) {
        return error_set(error, "'%s' is for Sentinels, and there are none", setting->name);
    }
    if (!slice_is_among(option, SENTINEL_OPTIONS)) {
        return error_set(error,
                         "'%.64s' is unknown; after '" SENTINEL_PREFIX
                         "' comes one of: " SENTINEL_OPTIONS,
                         setting->name);
    }
    if (!parse_int64(slice_of(setting->value), &number) || number < is_quorum) {
        return error_set(error, "'%s' takes a whole number%s", setting->name,
                         is_quorum ? " from 1 up" : "");
    }
    return !is_quorum || (size_t)number <= scenario->sentinels.count ||
           error_set(error,
                     "a quorum of %s can never be met by %zu Sentinels; lower it or add more",
                     setting->value, scenario->sentinels.count);
}

/* Those that make the bus pass through the harness. */
static bool is_cluster_address(const char *name)
{
    return slice_is_among(slice_of(name),
                          "cluster-enabled cluster-port cluster-preferred-endpoint-type") ||
           slice_starts_with(slice_of(name), "cluster-announce-");
}

static bool check_settings(const struct scenario *scenario, struct settings settings,
                           struct error *error)
{
    for (const struct setting *each = settings.items; each < settings.items + settings.count;
         each++) {
        if (setting_is_for_sentinels(each->name) &&
            !check_sentinel_setting(scenario, each, error)) {
            return scenario_locate(scenario, each->line, error);
        }
        if (scenario_is_cluster(scenario) && is_cluster_address(each->name)) {
            error_format(error, 0, "'%.64s' cannot be set here: the harness joins the Cluster",
                         each->name);
            return scenario_locate(scenario, each->line, error);
        }
    }
    return true;
}

static bool check_cluster_node(const struct scenario *scenario, const struct scenario_node *node,
                               struct error *error)
{
    const struct scenario_node *upstream =
        node->replicaof.given ? &scenario->nodes.items[node->replicaof.value] : NULL;
    if (upstream != NULL && upstream->replicaof.given) {
        return error_set(
            error,
            "in a Cluster, %s cannot follow %s, which is a replica; make it follow a primary",
            node->name, upstream->name);
    }
    return node->rdb == NULL ||
           error_set(error, "a node of a Cluster cannot start from 'rdb', whose keys belong to "
                            "every shard; load them with 'fill' or 'exec'");
}

static bool check_node(const struct scenario *scenario, const struct scenario_node *node,
                       struct error *error)
{
    for (size_t i = 0; i < node->config.count; i++) {
        if (setting_is_for_sentinels(node->config.items[i].name)) {
            return error_set(error, "'%.64s' is for Sentinels; move it to the scenario's 'config'",
                             node->config.items[i].name);
        }
    }
    ARRAY_EACH(sentinel, &scenario->sentinels) {
        if (slice_is(slice_of(sentinel->name), node->name)) {
            return error_set(error, "%s is the name of a Sentinel; give the node another",
                             node->name);
        }
    }
    return !scenario_is_cluster(scenario) || check_cluster_node(scenario, node, error);
}

bool topology_check(const struct scenario *scenario, struct error *error)
{
    if (scenario_is_cluster(scenario) && scenario->sentinels.count > 0) {
        error_format(error, 0, "a Cluster elects its own primaries; leave out the Sentinels");
        return scenario_locate(scenario, 0, error);
    }
    ARRAY_EACH(node, &scenario->nodes) {
        if (!check_node(scenario, node, error)) {
            return scenario_locate(scenario, node->line, error);
        }
        if (!check_settings(scenario, node->config, error)) {
            return false;
        }
    }
    ARRAY_EACH(sentinel, &scenario->sentinels) {
        if (!check_settings(scenario, sentinel->config, error)) {
            return false;
        }
    }
    ARRAY_EACH(variant, &scenario->variants) {
        if (!check_settings(scenario, variant->config, error)) {
            return false;
        }
    }
    return check_settings(scenario, scenario->config, error);
}

/* The members that the step takes to hold data. */
static uint64_t data_nodes_of(const struct step *step)
{
    switch (step->kind) {
    case STEP_SYNC:
    case STEP_FAILOVER:
        return step->nodes;
    case STEP_PROMOTE:
    case STEP_ALTER_FILES:
    case STEP_READ_DATA:
    case STEP_TELL:
    case STEP_HEAR:
    case STEP_HANG_UP:
    case STEP_REFUSED_START:
        return NODE_BIT(step->node);
    case STEP_FOLLOW:
        return NODE_BIT(step->node) | NODE_BIT(step->upstream);
    case STEP_FILL:
        return NODE_BIT(step->fill.at);
    default:
        return 0;
    }
}

bool topology_check_step(const struct scenario *scenario, const struct step *step,
                         struct error *error)
{
    if (scenario_is_cluster(scenario) &&
        (step->kind == STEP_PROMOTE || step->kind == STEP_FOLLOW)) {
        return error_set(error, "a Cluster refuses '%s'; use 'failover', or send %s",
                         step_forms[step->kind].keyword,
                         step->kind == STEP_PROMOTE ? "CLUSTER FAILOVER TAKEOVER"
                                                    : "CLUSTER REPLICATE");
    }
    if (!scenario_is_cluster(scenario) && step->kind == STEP_MOVE_SLOT) {
        return error_set(
            error, "only a Cluster has slots; add 'topology: cluster', or --shards to 'lapse up'");
    }
    uint64_t sentinels = data_nodes_of(step) >> scenario->nodes.count;
    if (sentinels != 0) {
        return error_set(error, "'%s' cannot work on %s, which is a Sentinel and holds no data",
                         step_forms[step->kind].keyword,
                         scenario->sentinels.items[__builtin_ctzll(sentinels)].name);
    }
    if (step->kind == STEP_FAILOVER && step->is_forced && scenario_has_elections(scenario)) {
        return error_set(error, "'force' is only for nodes that no Sentinel or Cluster governs");
    }
    if (step->kind == STEP_FAILOVER && step->is_planned && scenario->sentinels.count > 0) {
        return error_set(error, "Sentinels have no failover that is sure to lose nothing; leave "
                                "out 'planned', or send SENTINEL FAILOVER to one");
    }
    return true;
}
