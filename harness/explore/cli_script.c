#include "harness/explore/cli_script.h"

#include <inttypes.h>

#include "base/clock.h"
#include "base/words.h"
#include "harness/workload/generator.h"
#include "host/files.h"

enum {
    FIRST_PORT = 7001
};

/* The script's functions: one for each node, and one that waits for a replica. */
static void append_preamble(struct buffer *out, const struct scenario *plan)
{
    for (size_t node = 0; node < plan->nodes.count; node++) {
        buffer_printf(out, "%s() { redis-cli -p %zu \"$@\"; }\n", plan->nodes.items[node].name,
                      FIRST_PORT + node);
    }
    if (plan->nodes.count > 1) {
        buffer_append_text(out, "synced() { until $1 INFO replication | grep -Eq "
                                "'role:master|link_status:up'; do sleep 0.1; done; sleep 1; }\n");
    }
    buffer_append_byte(out, '\n');
}

static void append_follow(struct buffer *out, const struct scenario *plan, size_t node,
                          size_t upstream)
{
    buffer_printf(out, "%s REPLICAOF 127.0.0.1 %zu\n", plan->nodes.items[node].name,
                  FIRST_PORT + upstream);
}

static void append_sync(struct buffer *out, const struct scenario *plan)
{
    for (size_t node = 0; plan->nodes.count > 1 && node < plan->nodes.count; node++) {
        buffer_printf(out, "synced %s\n", plan->nodes.items[node].name);
    }
}

static bool append_topology(struct buffer *out, const struct scenario *plan)
{
    if (scenario_has_elections(plan)) {
        return false;
    }
    for (size_t i = 0; i < plan->nodes.count; i++) {
        const struct scenario_node *node = &plan->nodes.items[i];
        if (node->clock.offset_us.given || node->clock.drift_ppm.given) {
            return false;
        }
        if (node->replicaof.given) {
            append_follow(out, plan, i, (size_t)node->replicaof.value);
            buffer_printf(out, "synced %s\n", node->name);
        }
    }
    return true;
}

static void append_sleep(struct buffer *out, int64_t duration_us)
{
    buffer_printf(out, "sleep %" PRId64 ".%03" PRId64 "\n", duration_us / SECOND,
                  duration_us % SECOND / MILLISECOND);
}

static bool share_a_connection(const struct step *a, const struct step *b)
{
    return a->kind == STEP_SEND && b->kind == STEP_SEND && a->node == b->node &&
           strcmp(a->client != NULL ? a->client : "", b->client != NULL ? b->client : "") == 0;
}

/* The last step that depends on having this one's connection, which may be this one. */
static const struct step *last_to_need_state(const struct scenario *plan, const struct step *step)
{
    const struct step *last = step;
    bool leaves_state = slice_is_among(step->command.args[0], "select multi watch");
    for (const struct step *later = step + 1; later <= ARRAY_LAST(&plan->steps); later++) {
        bool waits =
            later->kind == STEP_SEND && slice_is_among(later->command.args[0], "wait waitaof");
        last = share_a_connection(step, later) && (leaves_state || waits) ? later : last;
    }
    return last;
}

static void append_alone(struct buffer *out, const char *node, struct command_line command)
{
    buffer_append_text(out, node);
    for (size_t i = 0; i < command.count; i++) {
        char *word = slice_to_text(command.args[i]);
        buffer_append_byte(out, ' ');
        append_shell_word(out, word);
        free(word);
    }
    buffer_append_byte(out, '\n');
}

/* Pipes the steps from `first` to `last` into one redis-cli. */
static bool append_session(struct buffer *out, const struct scenario *plan,
                           const struct step *first, const struct step *last)
{
    struct buffer line = {0};
    const struct step *step = first;
    buffer_append_text(out, "{\n");
    for (; step <= last && (step->kind == STEP_SLEEP || share_a_connection(first, step)); step++) {
        buffer_append_text(out, "    ");
        if (step->kind == STEP_SLEEP) {
            append_sleep(out, step->duration_us);
            continue;
        }
        buffer_clear(&line);
        command_line_append(&line, step->command);
        buffer_append_text(out, "printf '%s\\n' ");
        append_shell_word(out, buffer_text(&line));
        buffer_append_byte(out, '\n');
    }
    buffer_printf(out, "} | %s\n", plan->nodes.items[first->node].name);
    buffer_free(&line);
    return step > last;
}

/* Returns the last step that it took in, or NULL if it cannot. */
static const struct step *append_step(struct buffer *out, const struct scenario *plan,
                                      const struct step *step)
{
    const char *node = plan->nodes.items[step->node].name;
    switch (step->kind) {
    case STEP_SLEEP:
        append_sleep(out, step->duration_us);
        return step;
    case STEP_SYNC:
        append_sync(out, plan);
        return step;
    case STEP_READ_DATA:
        return step;
    case STEP_PROMOTE:
        buffer_printf(out, "%s REPLICAOF NO ONE\n", node);
        return step;
    case STEP_FOLLOW:
        append_follow(out, plan, step->node, step->upstream);
        return step;
    case STEP_SEND: {
        const struct step *last = last_to_need_state(plan, step);
        if (step->is_inline) {
            return NULL;
        }
        if (last == step) {
            append_alone(out, node, step->command);
            return step;
        }
        return append_session(out, plan, step, last) ? last : NULL;
    }
    default:
        return NULL;
    }
}

static void append_look(struct buffer *out, const char *node, struct slice command,
                        const struct finding *finding)
{
    char *key = slice_to_text(finding->key);
    buffer_printf(out, "%s -n %d --no-raw", node, finding->db);
    while (command.length > 0) {
        struct slice word = slice_take_until(&command, ' ');
        buffer_append_byte(out, ' ');
        if (slice_is(word, "$last")) {
            append_shell_word(out, key);
        } else {
            buffer_append(out, word);
        }
    }
    buffer_append_byte(out, '\n');
    free(key);
}

static void append_inspection(struct buffer *out, const struct scenario *plan,
                              const struct failure *failure)
{
    buffer_append_text(out, "\n# The key at the end, on each node\n");
    ARRAY_EACH(node, &plan->nodes) {
        append_look(out, node->name, SLICE("PTTL $last"), failure->finding);
        append_look(out, node->name, generator_show(failure->type), failure->finding);
    }
}

bool cli_script_write(struct buffer *out, const struct plan_run *run)
{
    const struct scenario *plan = &run->plan;
    append_preamble(out, plan);
    if (!append_topology(out, plan)) {
        return false;
    }
    for (size_t i = 0; i < plan->steps.count; i++) {
        const struct step *last = append_step(out, plan, &plan->steps.items[i]);
        if (last == NULL) {
            return false;
        }
        i = (size_t)(last - plan->steps.items);
    }
    const struct finding *finding = run->failures.items[0].finding;
    if (finding != NULL && finding->key.data != NULL) {
        append_inspection(out, plan, &run->failures.items[0]);
    }
    return true;
}
