/* result.json. Its members are a contract: add to them, and never rename one. */
#include <inttypes.h>

#include "harness/history/describe.h"
#include "harness/report/figures.h"
#include "harness/report/formats.h"
#include "harness/report/json.h"
#include "harness/report/outcome.h"

enum {
    RESULT_VERSION = 1
};

static void set(json_t *object, const char *name, json_t *value)
{
    json_object_set_new(object, name, value);
}

static json_t *count_of(size_t count)
{
    return json_integer((json_int_t)count);
}

static json_t *amount_of(int64_t amount)
{
    return amount < 0 ? json_null() : json_integer(amount);
}

static json_t *time_of(int64_t time)
{
    return time == TIME_NEVER ? json_null() : json_integer(time);
}

static json_t *node_name(const struct history *history, int node)
{
    return json_of_text(node == NO_NODE ? NULL : history_party_name(history, node));
}

static json_t *operation_of(const struct history *history, size_t index)
{
    const struct history_operation *operation = &history->operations.items[index];
    struct buffer text = {0};
    describe_operation(&text, history, index);
    json_t *object = json_object();
    set(object, "client", json_of_text(history->clients.items[operation->client].name));
    set(object, "node", node_name(history, operation->node));
    set(object, "start", time_of(operation->start));
    set(object, "end", time_of(operation->end));
    set(object, "text", json_of_buffer(&text));
    return object;
}

static json_t *cause_of(const struct history *history, size_t index)
{
    if (index == NO_EVENT) {
        return json_null();
    }
    const struct history_event *event = &history->events.items[index];
    struct buffer text = {0};
    describe_event(&text, history, index);
    json_t *object = json_object();
    set(object, "event", json_string(history_event_name(event->kind)));
    set(object, "node", node_name(history, event->node));
    set(object, "start", time_of(event->start));
    set(object, "text", json_of_buffer(&text));
    return object;
}

static json_t *finding_of(const struct history *history, const struct finding *finding)
{
    json_t *object = json_object();
    set(object, "verdict", json_string(verdict_name(finding->verdict)));
    set(object, "sentence", json_of_text(finding->sentence));
    set(object, "node", node_name(history, finding->node));
    set(object, "db", json_integer(finding->db));
    set(object, "key", json_of_word(finding->key));
    set(object, "field", json_of_word(finding->field));
    set(object, "start", time_of(finding->start));
    set(object, "end", time_of(finding->end));
    set(object, "size_us", json_integer(finding->size_us));
    set(object, "cause", cause_of(history, finding->cause));
    json_t *operations = json_array();
    for (size_t i = 0; i < finding->operation_count; i++) {
        json_array_append_new(operations, operation_of(history, finding->operations[i]));
    }
    set(object, "operations", operations);
    return object;
}

static json_t *check_of(const struct history *history, const struct check_result *result)
{
    json_t *object = json_object();
    set(object, "verdict", json_string(verdict_name(result->verdict)));
    set(object, "evidence", count_of(result->evidence));
    set(object, "violations", count_of(result->violations));
    set(object, "anomalies", count_of(result->anomalies));
    set(object, "undecided", count_of(result->undecided));
    json_t *findings = json_array();
    ARRAY_EACH(finding, &result->findings) {
        json_array_append_new(findings, finding_of(history, finding));
    }
    set(object, "findings", findings);
    return object;
}

static json_t *checks_of(const struct report *report)
{
    json_t *checks = json_object();
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        set(checks, check_info(check)->name,
            check_of(report->history, &report->judgement->checks[check]));
    }
    return checks;
}

static json_t *names_of(check_set set)
{
    json_t *names = json_array();
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        if (set & CHECK_BIT(check)) {
            json_array_append_new(names, json_string(check_info(check)->name));
        }
    }
    return names;
}

static json_t *commands_of(const struct command_count *commands, size_t count)
{
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++) {
        set(object, commands[i].name, count_of(commands[i].count));
    }
    return object;
}

static json_t *node_of(const struct history *history, int node)
{
    const char *server = history->nodes.items[node].server;
    struct figures figures = figures_of(history, node, INT64_MIN);
    json_t *object = json_object();
    set(object, "name", node_name(history, node));
    set(object, "server", json_of_text(*server != '\0' ? server : NULL));
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
        set(object, figure_infos[figure].name, amount_of(figures.values[figure]));
    }
    set(object, "expired_held_peak_limit", amount_of(figures.limits[FIGURE_HELD_PEAK]));
    set(object, "memory_freed_limit_us", amount_of(figures.limits[FIGURE_FREED]));
    return object;
}

static json_t *nodes_of(const struct history *history)
{
    json_t *nodes = json_array();
    for (int node = 0; node < (int)history->nodes.count; node++) {
        json_array_append_new(nodes, node_of(history, node));
    }
    return nodes;
}

static json_t *steps_of(const struct report *report)
{
    json_t *steps = json_array();
    for (size_t i = 0; i < report->step_count; i++) {
        const struct report_step *step = &report->steps[i];
        json_t *object = json_object();
        set(object, "line", step->line > 0 ? json_integer(step->line) : json_null());
        set(object, "start", time_of(step->start));
        set(object, "action", json_of_text(step->action));
        set(object, "result", json_of_text(step->result));
        set(object, "failed", json_boolean(step->failed));
        set(object, "may_fail", json_boolean(step->may_fail));
        json_array_append_new(steps, object);
    }
    return steps;
}

/* As text, since many readers of JSON round large numbers. */
static json_t *seed_of(const struct report *report)
{
    return report->has_seed ? json_sprintf("%" PRIu64, report->seed) : json_null();
}

/* The members that a comparison has too. */
static json_t *heading_of(const struct report *report)
{
    struct buffer summary = {0};
    report_summarize(&summary, report);
    json_t *object = json_object();
    set(object, "lapse_result", json_integer(RESULT_VERSION));
    set(object, "name", json_of_text(report->name));
    set(object, "about", json_of_text(report->about));
    set(object, "status", json_string(outcome_of(report)->status));
    set(object, "verdict", json_string(verdict_name(report->judgement->verdict)));
    set(object, "summary", json_of_buffer(&summary));
    set(object, "failure", json_of_text(report->failure));
    return object;
}

static json_t *result_of(const struct report *report)
{
    const struct judgement *judgement = report->judgement;
    json_t *object = heading_of(report);
    set(object, "variant", json_of_text(report->variant));
    set(object, "command", json_of_text(report->command));
    set(object, "simulated", json_boolean(report->is_simulated));
    set(object, "scale", json_real(report->scale_ppm != 0 ? (double)report->scale_ppm / 1e6 : 1));
    set(object, "seed", seed_of(report));
    set(object, "duration_us", json_integer(history_duration(report->history)));
    set(object, "operations", count_of(report->history->operations.count));
    set(object, "judged", count_of(judgement->judged));
    set(object, "unjudged", commands_of(judgement->unjudged.items, judgement->unjudged.count));
    set(object, "lacking", commands_of(judgement->lacking.items, judgement->lacking.count));
    set(object, "writes",
        json_pack("{so so so}", "acknowledged", count_of(judgement->writes.acknowledged), "lost",
                  count_of(judgement->writes.lost), "unavailable_us",
                  amount_of(judgement->writes.unavailable_us)));
    set(object, "forbid", names_of(report->forbidden));
    set(object, "checks", checks_of(report));
    set(object, "nodes", nodes_of(report->history));
    set(object, "steps", steps_of(report));
    return object;
}

void result_write(struct buffer *out, const struct report *report)
{
    json_append_document(out, result_of(report));
}

void result_write_comparison(struct buffer *out, const struct report *reports,
                             const char *const *folders, size_t count)
{
    json_t *variants = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *variant = result_of(&reports[i]);
        set(variant, "folder", json_of_text(folders[i]));
        json_array_append_new(variants, variant);
    }
    json_t *object = heading_of(outcome_worst(reports, count));
    set(object, "variants", variants);
    json_append_document(out, object);
}
