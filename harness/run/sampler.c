/* Takes INFO samples of every node, for charts and to notice roles that change by themselves. */
#include "harness/run/runner.h"

#define REPLY_TIMEOUT_US (10 * SECOND)
/* An election can come at any time, and what a node does until it is noticed cannot be judged. */
#define ELECTION_PERIOD_US (100 * MILLISECOND)

/* The period grows with the time since the last step, so a quiet day takes some 500 samples. */
enum {
    QUIET_FRACTION = 50
};

struct probe {
    struct run *run;
    struct connection *connection;
    struct node_info info;
    int64_t next_full_us;           /* until then it is asked only for its role, which is cheaper */
    struct history_sample recorded; /* the last one that was */
};

struct sampler {
    struct run *run;
    struct timer *timer;
    int64_t quiet_since_us;
    int64_t last_us;
    struct probe probes[];
};

/* A cluster that stays up is asked often, but an idle one should not fill its history. */
static bool has_news(const struct probe *probe)
{
    const struct history_sample *now = &probe->info.sample;
    const struct history_sample *then = &probe->recorded;
    return now->offset != then->offset || now->keys != then->keys ||
           now->link_up != then->link_up || now->expired_keys != then->expired_keys ||
           now->evicted_keys != then->evicted_keys || now->expired_held != then->expired_held ||
           strcmp(now->id, then->id) != 0;
}

static void on_info(void *context, const struct resp_value *reply, const struct error *error)
{
    (void)error;
    struct probe *probe = context;
    struct run *run = probe->run;
    node_info_read(&probe->info, reply, stage_time_us(&run->stage));
    run_observe(run, &probe->info);
    if (probe->info.is_known && (!run->request.stays_up || has_news(probe))) {
        probe->recorded = probe->info.sample;
        history_add_sample(run->stage.history, &probe->info.sample);
    }
}

static void on_role(void *context, const struct resp_value *reply, const struct error *error)
{
    (void)error;
    struct probe *probe = context;
    node_info_read(&probe->info, reply, stage_time_us(&probe->run->stage));
    if (run_observe_role(probe->run, &probe->info)) {
        probe->next_full_us = 0;
    }
}

static void ask(struct probe *probe, size_t node, int64_t now_us)
{
    const struct run *run = probe->run;
    probe->info = node_info_asked(stage_server(&run->stage, node), node, now_us);
    if (now_us < probe->next_full_us) {
        CONNECTION_SEND(probe->connection, on_role, probe, SLICE("INFO"), SLICE("replication"));
        return;
    }
    CONNECTION_SEND(probe->connection, on_info, probe, SLICE("INFO"));
    if (scenario_has_elections(run->stage.scenario) &&
        run->request.sample_us > ELECTION_PERIOD_US) {
        probe->next_full_us = now_us + run->request.sample_us;
    }
}

static void schedule(struct sampler *sampler)
{
    const struct run *run = sampler->run;
    int64_t now_us = stage_time_us(&run->stage);
    int64_t period_us = run->request.sample_us;
    if (scenario_has_elections(run->stage.scenario)) {
        period_us = MIN(period_us, ELECTION_PERIOD_US);
    } else if (!run->request.stays_up) {
        period_us = MAX(period_us, (now_us - sampler->quiet_since_us) / QUIET_FRACTION);
    }
    timer_start(sampler->timer, MAX(sampler->last_us + period_us - now_us, 0));
}

static struct connection *new_connection(struct run *run, size_t node)
{
    return connection_new(&run->stage, node, UNRECORDED, REPLY_TIMEOUT_US);
}

static void take_samples(void *context)
{
    struct sampler *sampler = context;
    const struct stage *stage = &sampler->run->stage;
    sampler->last_us = stage_time_us(stage);
    for (size_t node = 0; node < stage->scenario->nodes.count; node++) {
        struct probe *probe = &sampler->probes[node];
        enum node_state state = stage->nodes[node].state;
        /* A machine that loses power closes nothing, and the wait would blind us to its next role.
         */
        if (state == NODE_DOWN && connection_waiting(probe->connection) > 0) {
            connection_free(probe->connection);
            probe->connection = new_connection(sampler->run, node);
        }
        if ((state == NODE_RUNNING ||
             (state == NODE_ENDING && scenario_has_elections(stage->scenario))) &&
            connection_waiting(probe->connection) == 0) {
            ask(probe, node, sampler->last_us);
        }
    }
    schedule(sampler);
}

struct sampler *sampler_new(struct run *run)
{
    size_t count = run->stage.scenario->nodes.count;
    struct sampler *sampler = allocate_zeroed(1, sizeof *sampler + count * sizeof(struct probe));
    sampler->run = run;
    sampler->timer = timer_new(run->stage.host, take_samples, sampler);
    for (size_t node = 0; node < count; node++) {
        sampler->probes[node].run = run;
        sampler->probes[node].connection = new_connection(run, node);
    }
    take_samples(sampler);
    return sampler;
}

void sampler_hurry(struct sampler *sampler)
{
    sampler->quiet_since_us = stage_time_us(&sampler->run->stage);
    /* A comparison is about what a step does, so it needs the state on both sides of each. */
    if (sampler->run->stage.scenario->variants.count > 0) {
        for (size_t node = 0; node < sampler->run->stage.scenario->nodes.count; node++) {
            sampler->probes[node].next_full_us = 0;
        }
        take_samples(sampler);
    } else {
        schedule(sampler);
    }
}

void sampler_free(struct sampler *sampler)
{
    if (sampler == NULL) {
        return;
    }
    for (size_t node = 0; node < sampler->run->stage.scenario->nodes.count; node++) {
        connection_free(sampler->probes[node].connection);
    }
    timer_free(sampler->timer);
    free(sampler);
}
