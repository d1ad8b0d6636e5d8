/* The table of workloads, and the life of one: its clients start together and end together. */
#include <inttypes.h>
#include <stdio.h>

#include "harness/scenario/format.h"
#include "harness/workload/activity.h"
#include "harness/workload/client.h"
#include "harness/workload/generator.h"

static const struct workload_definition *const definitions[] = {
#define WORKLOAD(id, name) &name##_workload,
#include "harness/scenario/workload_table.h"
};

struct workload {
    struct activity activity;
    struct workload_shared shared;
    size_t ordinal;
    struct availability *availability; /* only if its commands are generated */
    struct timer *end;
    ARRAY(struct workload_client *) clients;
    size_t moves_lacking; /* left out for want of a command */
};

bool workload_needs_one_slot(enum workload_kind kind)
{
    for (const struct move *move = definitions[kind]->moves; move->weight > 0; move++) {
        if (strstr(move->commands, "$peer") != NULL) {
            return true;
        }
    }
    return definitions[kind]->is_generated;
}

static int64_t or_default(int64_t given, int64_t otherwise)
{
    return given != 0 ? given : otherwise;
}

static struct workload_plan complete_plan(struct workload_plan plan)
{
    const struct workload_plan *defaults = &definitions[plan.kind]->defaults;
    plan.clients = or_default(plan.clients, defaults->clients);
    plan.keys = or_default(plan.keys, defaults->keys);
    plan.ttl_us = or_default(plan.ttl_us, defaults->ttl_us);
    plan.rate = or_default(plan.rate, defaults->rate);
    return plan;
}

/* Every node counts: a replica must apply the command, and may be promoted. */
static bool every_node_has(const struct stage *stage, enum feature feature)
{
    for (size_t node = 0; node < stage->scenario->nodes.count; node++) {
        if (!server_has(stage_server(stage, node), feature)) {
            return false;
        }
    }
    return true;
}

static void choose_moves(struct workload *workload, const struct move *table,
                         struct repertoire *repertoire)
{
    const struct workload_shared *shared = &workload->shared;
    for (const struct move *move = table; move != NULL && move->weight > 0; move++) {
        if (shared->plan.ttl_us == 0 && move_names_ttl(move)) {
            continue;
        }
        if (!every_node_has(shared->stage, move->needs)) {
            workload->moves_lacking++;
            continue;
        }
        for (int i = 0; i < move->weight; i++) {
            ARRAY_PUSH(&repertoire->tickets, move);
        }
    }
}

static void on_quiet(struct workload_shared *shared)
{
    /* Through the timer, so that the runner may free the clients. */
    timer_start(CONTAINER_OF(shared, struct workload, shared)->end, 0);
}

static void on_end(void *context)
{
    struct workload *workload = context;
    workload->shared.is_ending = true;
    if (workload->shared.waiting == 0) {
        workload->activity.on_done(&workload->activity, NULL);
    }
}

static void describe(struct activity *activity, struct buffer *out)
{
    const struct workload *workload = CONTAINER_OF(activity, struct workload, activity);
    const struct workload_shared *shared = &workload->shared;
    buffer_printf(out, "%" PRId64 " operations", shared->answered + shared->unanswered);
    if (shared->refused > 0) {
        buffer_printf(out, ", %" PRId64 " refused", shared->refused);
    }
    if (shared->unanswered > 0) {
        buffer_printf(out, ", %" PRId64 " unanswered", shared->unanswered);
    }
    if (workload->moves_lacking > 0) {
        buffer_append_text(out, "; commands that a node lacks were left out");
    }
}

static void free_workload(struct activity *activity)
{
    struct workload *workload = CONTAINER_OF(activity, struct workload, activity);
    ARRAY_EACH(client, &workload->clients) {
        workload_client_free(*client);
    }
    ARRAY_FREE(&workload->clients);
    ARRAY_FREE(&workload->shared.moves.tickets);
    ARRAY_FREE(&workload->shared.holder_moves.tickets);
    buffer_free(&workload->shared.command.storage);
    availability_free(workload->availability);
    generator_free(workload->shared.generator);
    key_pool_free(&workload->shared.pool);
    timer_free(workload->end);
    free(workload);
}

static struct random stream_for(const struct workload *workload, const char *part, int64_t number)
{
    char purpose[64];
    snprintf(purpose, sizeof purpose, "workload %zu %s %" PRId64, workload->ordinal, part, number);
    return random_stream(workload->shared.stage->seed, purpose);
}

static void start_clients(void *context)
{
    struct workload *workload = context;
    struct workload_shared *shared = &workload->shared;
    if (workload->availability != NULL) {
        shared->generator = generator_new(shared->pool.count, stream_for(workload, "generator", 0),
                                          workload->availability);
    }
    for (int64_t i = 0; i < shared->plan.clients; i++) {
        ARRAY_PUSH(&workload->clients,
                   workload_client_start(shared, stream_for(workload, "client", i)));
    }
}

struct activity *workload_start(struct stage *stage, const struct workload_plan *plan,
                                size_t ordinal)
{
    const struct workload_definition *definition = definitions[plan->kind];
    struct workload *workload = NEW(struct workload);
    struct workload_shared *shared = &workload->shared;
    workload->activity = (struct activity){.describe = describe, .free = free_workload};
    shared->stage = stage;
    shared->plan = complete_plan(*plan);
    shared->on_quiet = on_quiet;
    key_pool_init(&shared->pool, definition, workload_kind_names[plan->kind],
                  (size_t)shared->plan.keys);
    shared->pool.is_tagged =
        scenario_is_cluster(stage->scenario) && workload_needs_one_slot(plan->kind);
    choose_moves(workload, definition->moves, &shared->moves);
    choose_moves(workload, definition->holder_moves, &shared->holder_moves);
    workload->ordinal = ordinal;
    if (definition->is_generated) {
        workload->availability = availability_ask(stage, start_clients, workload);
    } else {
        start_clients(workload);
    }
    workload->end = timer_new(stage->host, on_end, workload);
    timer_start(workload->end, shared->plan.duration_us);
    return &workload->activity;
}
