#include "primary/sampling.h"

enum {
    DATABASES_PER_CYCLE = 16,
    /* Below one key with a deadline in this many, a walk would mostly meet keys without one. */
    SPARSEST_WALK = 16,
    LOOK_COST_NS = 100,
    REAP_COST_NS = 400,
};

struct knobs {
    size_t keys_per_loop;
    size_t tolerated_dead_percent;
    int64_t slow_cpu_percent;
    int64_t fast_budget_us;
};

static struct knobs knobs_for(int64_t effort)
{
    int64_t extra = effort - 1;
    return (struct knobs){.keys_per_loop = (size_t)(20 + 5 * extra),
                          .tolerated_dead_percent = (size_t)(10 - extra),
                          .slow_cpu_percent = 25 + 2 * extra,
                          .fast_budget_us = 1000 + 250 * extra};
}

struct sample_tally {
    size_t looked_at;
    size_t reaped;
};

struct round {
    const struct sampling_cycle *cycle;
    struct knobs knobs;
    struct access access;
    struct mono_time end;
    ARRAY(struct entry *) met;
    struct sample_tally total;
};

static void note_if_mortal(void *context, struct entry *entry)
{
    struct round *round = context;
    if (entry_has_deadline(entry)) {
        ARRAY_PUSH(&round->met, entry);
    }
}

static struct sample_tally sample(struct round *round, uint32_t *cursor)
{
    const struct database *database = access_database(&round->access);
    size_t wanted = MIN(round->knobs.keys_per_loop, database->deadlines.count);
    struct sample_tally tally = {0};
    while (tally.looked_at < wanted && database->deadlines.count > 0) {
        round->met.count = 0;
        if (database->deadlines.count * SPARSEST_WALK < database_count(database)) {
            note_if_mortal(round,
                           deadline_index_random(&database->deadlines, round->cycle->random));
        } else {
            *cursor = table_scan(&database->keys, *cursor, note_if_mortal, round);
        }
        tally.looked_at += round->met.count;
        ARRAY_EACH(entry, &round->met) {
            tally.reaped += keyspace_reap_if_due(&round->access, *entry);
        }
    }
    host_bill(round->cycle->host,
              (int64_t)(tally.looked_at * LOOK_COST_NS + tally.reaped * REAP_COST_NS));
    return tally;
}

static bool has_time(const struct round *round)
{
    return mono_before(host_now(round->cycle->host), round->end);
}

/* False when the time ran out. */
static bool sweep_database(struct round *round, uint32_t *cursor)
{
    /* Redis keeps fields in order of deadline, so they are not sampled. */
    for (size_t reaped; (reaped = keyspace_reap_due_fields(&round->access)) > 0;) {
        host_bill(round->cycle->host, (int64_t)reaped * REAP_COST_NS);
        if (!has_time(round)) {
            return false;
        }
    }
    for (;;) {
        struct sample_tally tally = sample(round, cursor);
        round->total.looked_at += tally.looked_at;
        round->total.reaped += tally.reaped;
        if (tally.looked_at == 0 ||
            tally.reaped * 100 / tally.looked_at <= round->knobs.tolerated_dead_percent) {
            return true;
        }
        if (!has_time(round)) {
            return false;
        }
    }
}

static void run(struct sampling *sampling, const struct sampling_cycle *cycle, int64_t budget_us)
{
    struct round round = {.cycle = cycle,
                          .knobs = knobs_for(cycle->effort),
                          .access = *cycle->access,
                          .end = mono_after(host_now(cycle->host), budget_us)};
    unsigned count = round.access.dataset->count;
    while (sampling->cursors.count < count) {
        ARRAY_PUSH(&sampling->cursors, 0);
    }
    unsigned visits = sampling->ran_out_of_time ? count : MIN(count, DATABASES_PER_CYCLE);
    sampling->ran_out_of_time = false;
    for (unsigned i = 0; i < visits && !sampling->ran_out_of_time; i++) {
        /* The next cycle starts further on, so that a flood in one database starves no other. */
        round.access.db = sampling->next_db;
        sampling->next_db = (sampling->next_db + 1) % count;
        sampling->ran_out_of_time =
            !sweep_database(&round, &sampling->cursors.items[round.access.db]);
    }
    sampling->timeouts += sampling->ran_out_of_time;
    double seen = (double)round.total.reaped / (double)MAX(round.total.looked_at, 1);
    sampling->dead_fraction += (seen - sampling->dead_fraction) / 20;
    ARRAY_FREE(&round.met);
}

void sampling_run_slow(struct sampling *sampling, const struct sampling_cycle *cycle)
{
    run(sampling, cycle, SECOND / cycle->hz * knobs_for(cycle->effort).slow_cpu_percent / 100);
}

/* Real servers' curves show no fast cycles for a high estimate of dead keys alone. */
bool sampling_wants_fast(const struct sampling *sampling, struct host *host, int64_t effort)
{
    return sampling->ran_out_of_time && mono_elapsed(sampling->last_fast_cycle, host_now(host)) >=
                                            2 * knobs_for(effort).fast_budget_us;
}

void sampling_run_fast(struct sampling *sampling, const struct sampling_cycle *cycle)
{
    sampling->last_fast_cycle = host_now(cycle->host);
    run(sampling, cycle, knobs_for(cycle->effort).fast_budget_us);
}

void sampling_free(struct sampling *sampling)
{
    ARRAY_FREE(&sampling->cursors);
}
