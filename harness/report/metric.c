#include "harness/report/metric.h"

#include "harness/model/commands.h"

const struct metric_info metric_infos[METRIC_COUNT] = {
    [METRIC_KEYS] = {"Keys stored", "In all databases, expired or not.", "no node was sampled",
                     UNIT_COUNT},
    [METRIC_EXPIRED_HELD] = {"Dead keys", "Past their deadline, and still taking memory.",
                             "only lapse-server counts them", UNIT_COUNT},
    [METRIC_MEMORY] = {"Memory", "As used_memory in INFO.", "no node was sampled", UNIT_BYTES},
    [METRIC_LAG] = {"Replication lag", "Bytes of the stream that a replica has yet to apply.",
                    "no replica was sampled", UNIT_BYTES},
    [METRIC_LATENCY] = {"Latency", "The slowest reply, blocking commands aside.",
                        "nothing was answered", UNIT_MICROSECONDS},
};

static void add(struct readings *readings, int64_t time, int64_t end, int64_t value)
{
    if (value >= 0 && end >= readings->since) {
        ARRAY_PUSH(&readings->list, (struct reading){time, value});
    }
}

/* How far the replica is behind the furthest of the primaries that share its replication ID. */
static int64_t lag_behind(const struct history_sample *replica,
                          const struct history_sample *const *latest, size_t count)
{
    int64_t lag = -1;
    for (size_t node = 0; replica->offset >= 0 && node < count; node++) {
        const struct history_sample *other = latest[node];
        if (other != NULL && !other->is_replica && other->offset >= 0 &&
            strcmp(other->id, replica->id) == 0) {
            lag = MAX(lag, MAX(other->offset - replica->offset, 0));
        }
    }
    return lag;
}

/* Each sample of the replica is held against earlier ones only, so the lag is never overstated. */
static void read_lag(struct readings *readings, const struct history *history, int node)
{
    const struct history_sample *latest[HISTORY_MAX_NODES] = {0};
    ARRAY_EACH(sample, &history->samples) {
        if (sample->node == node && sample->is_replica) {
            add(readings, sample->start, sample->end,
                lag_behind(sample, latest, history->nodes.count));
        }
        latest[sample->node] = sample;
    }
}

static bool may_block(const struct history_operation *operation)
{
    const struct model_command *command = model_command_find(operation->args, operation->count);
    return slice_is_among(operation->args[0], "wait waitaof") ||
           (command != NULL && (command->flags & MODEL_BLOCKS) != 0);
}

/* The recorder's own INFO counts too: it sees a stall while no client is sending. */
static void read_latency(struct readings *readings, const struct history *history, int node)
{
    ARRAY_EACH(operation, &history->operations) {
        if (operation->node == node && operation->end != TIME_NEVER && !may_block(operation)) {
            add(readings, operation->start, operation->end, operation->end - operation->start);
        }
    }
    ARRAY_EACH(sample, &history->samples) {
        if (sample->node == node) {
            add(readings, sample->start, sample->end, sample->end - sample->start);
        }
    }
}

static int64_t gauge_of(enum metric metric, const struct history_sample *sample)
{
    if (metric == METRIC_KEYS) {
        return sample->keys;
    }
    return metric == METRIC_MEMORY ? sample->memory : sample->expired_held;
}

struct readings metric_read(enum metric metric, const struct history *history, int node,
                            int64_t since)
{
    struct readings readings = {.since = since};
    if (metric == METRIC_LAG) {
        read_lag(&readings, history, node);
    } else if (metric == METRIC_LATENCY) {
        read_latency(&readings, history, node);
    } else {
        ARRAY_EACH(sample, &history->samples) {
            if (sample->node == node) {
                add(&readings, sample->start, sample->end, gauge_of(metric, sample));
            }
        }
    }
    return readings;
}
