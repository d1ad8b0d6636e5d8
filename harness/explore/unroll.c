#include "harness/explore/unroll.h"

#include "base/clock.h"
#include "base/number.h"
#include "harness/explore/edit.h"

/* Waiting longer for one reply would hold up the other clients' commands. */
#define LONGEST_WAIT_US (20 * MILLISECOND)

struct timed_step {
    int64_t start;
    int64_t duration_us;
    size_t order;
    struct step step;
};

typedef ARRAY(struct timed_step) timeline;

static void add(timeline *steps, int64_t start, int64_t duration_us, struct step step)
{
    struct timed_step timed = {start, duration_us, steps->count, step};
    ARRAY_PUSH(steps, timed);
}

/* Each step lasts until the next begins. */
static void add_planned_steps(timeline *steps, const struct plan_run *run)
{
    bool is_open = false;
    ARRAY_EACH(entry, &run->result.steps) {
        const struct step *step = plan_run_step(run, entry);
        if (step == NULL) {
            continue;
        }
        if (is_open) {
            ARRAY_LAST(steps)->duration_us = entry->start - ARRAY_LAST(steps)->start;
        }
        is_open = step->kind != STEP_SLEEP && step->kind != STEP_WORKLOAD;
        if (is_open) {
            add(steps, entry->start, 0, *step);
        }
    }
}

static bool names(const struct history_operation *operation, struct slice key)
{
    for (size_t i = 1; i < operation->count; i++) {
        if (slice_equal(operation->args[i], key)) {
            return true;
        }
    }
    return false;
}

static void add_command(timeline *steps, const struct history *history,
                        const struct history_operation *operation)
{
    bool is_quick = operation->end - operation->start <= LONGEST_WAIT_US;
    struct step step = {
        .kind = STEP_SEND,
        .node = (size_t)operation->node,
        .client = history->clients.items[operation->client].name,
        .command = {operation->args, operation->count},
        .may_fail = true,
        .waits = {.given = !is_quick},
    };
    add(steps, operation->start, is_quick ? operation->end - operation->start : 0, step);
}

typedef ARRAY(const struct history_operation *) pipeline;

static void flush_pipeline(timeline *steps, const struct history *history, pipeline *commands,
                           struct slice key)
{
    bool is_wanted = key.data == NULL;
    ARRAY_EACH(operation, commands) {
        is_wanted = is_wanted || names(*operation, key);
    }
    for (size_t i = 0; is_wanted && i < commands->count; i++) {
        add_command(steps, history, commands->items[i]);
    }
    commands->count = 0;
}

static void add_client(timeline *steps, const struct history *history, int client, struct slice key)
{
    pipeline commands = {0};
    ARRAY_EACH(operation, &history->operations) {
        if (operation->client != client) {
            continue;
        }
        const struct history_operation *last = commands.count > 0 ? *ARRAY_LAST(&commands) : NULL;
        if (last != NULL &&
            (last->connection != operation->connection || last->end <= operation->start)) {
            flush_pipeline(steps, history, &commands, key);
        }
        ARRAY_PUSH(&commands, operation);
    }
    flush_pipeline(steps, history, &commands, key);
    ARRAY_FREE(&commands);
}

static int compare_starts(const void *left, const void *right)
{
    const struct timed_step *a = left;
    const struct timed_step *b = right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->order, b->order);
}

/* Returns the time after it. */
static int64_t sleep_until(struct scenario *plan, int64_t now, int64_t then)
{
    int64_t duration_us = MAX(then - now + MILLISECOND / 2, 0) / MILLISECOND * MILLISECOND;
    if (duration_us > 0) {
        ARRAY_PUSH(&plan->steps, (struct step){.kind = STEP_SLEEP, .duration_us = duration_us});
    }
    return now + duration_us;
}

struct scenario unroll(const struct plan_run *run, struct slice key)
{
    const struct history *history = &run->result.history;
    timeline steps = {0};
    ARRAY_RESERVE(&steps, history->operations.count);
    add_planned_steps(&steps, run);
    for (size_t client = 0; client < history->clients.count; client++) {
        /* A workload's clients are named by numbers. */
        if (parse_int64(slice_of(history->clients.items[client].name), &(int64_t){0})) {
            add_client(&steps, history, (int)client, key);
        }
    }
    qsort(steps.items, steps.count, sizeof *steps.items, compare_starts);

    struct scenario plan = scenario_borrow(&run->plan);
    plan.steps.count = 0;
    int64_t now = run->result.steps.count > 0 ? run->result.steps.items[0].start : 0;
    ARRAY_EACH(timed, &steps) {
        now = sleep_until(&plan, now, timed->start) + timed->duration_us;
        ARRAY_PUSH(&plan.steps, timed->step);
    }
    sleep_until(&plan, now, history_duration(history));
    ARRAY_FREE(&steps);
    edit_tidy(&plan);
    return plan;
}
