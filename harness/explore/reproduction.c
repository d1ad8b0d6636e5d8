#include "harness/explore/reproduction.h"

#include "base/version.h"
#include "base/words.h"
#include "harness/explore/cli_script.h"
#include "harness/history/describe.h"

enum {
    SHORTEST_FENCE = 3
};

/* All text from outside goes through here, so that none of it is taken for Markdown. */
static void append_block(struct buffer *out, const char *language, struct buffer *text)
{
    size_t fence = SHORTEST_FENCE;
    for (size_t i = 0, row = 0; i < text->length; i++) {
        row = text->data[i] == '`' ? row + 1 : 0;
        fence = MAX(fence, row + 1);
    }
    char *ticks = memset(allocate_zeroed(fence + 1, 1), '`', fence);
    buffer_printf(out, "\n%s%s\n", ticks, language);
    for (struct slice rest = buffer_slice(text); rest.length > 0;) {
        append_printable(out, slice_take_until(&rest, '\n'));
        buffer_append_byte(out, '\n');
    }
    buffer_printf(out, "%s\n", ticks);
    free(ticks);
    buffer_free(text);
}

static void append_nodes(struct buffer *out, const struct plan_run *run)
{
    const struct history *history = &run->result.history;
    struct buffer text = {0};
    for (size_t i = 0; i < run->plan.nodes.count; i++) {
        const struct scenario_node *node = &run->plan.nodes.items[i];
        buffer_printf(&text, "%s: %s, ", node->name, history->nodes.items[i].server);
        if (node->replicaof.given) {
            buffer_printf(&text, "a replica of %s",
                          run->plan.nodes.items[node->replicaof.value].name);
        } else {
            buffer_append_text(&text, scenario_is_cluster(&run->plan) ? "the primary of a shard"
                                                                      : "the primary");
        }
        if (node->clock.offset_us.given) {
            buffer_append_text(&text, ", with its clock ");
            describe_duration(&text, node->clock.offset_us.value);
            buffer_append_text(&text, node->clock.offset_us.value < 0 ? " slow" : " fast");
        }
        buffer_append_byte(&text, '\n');
    }
    for (size_t i = run->plan.nodes.count; i < history->nodes.count; i++) {
        buffer_printf(&text, "%s: %s, a Sentinel\n", history->nodes.items[i].name,
                      history->nodes.items[i].server);
    }
    buffer_append_text(out, "\n## Servers\n");
    append_block(out, "text", &text);
}

/* A plan gives all its nodes the same. */
static void append_settings(struct buffer *out, const struct plan_run *run)
{
    struct buffer text = {0};
    ARRAY_EACH(setting, &run->result.history.nodes.items[0].config) {
        buffer_printf(&text, "%s %s\n", setting->name,
                      setting->value[0] != '\0' ? setting->value : "\"\"");
    }
    buffer_append_text(out, "\nEach was started with these settings:\n");
    append_block(out, "text", &text);
}

static void append_steps(struct buffer *out, const struct plan_run *run)
{
    struct buffer text = {0};
    ARRAY_EACH(entry, &run->result.steps) {
        describe_time(&text, entry->start);
        buffer_printf(&text, "  %s%s%s\n", entry->action, entry->result != NULL ? " -> " : "",
                      entry->result != NULL ? entry->result : "");
    }
    buffer_append_text(out, "\n## Steps\n");
    append_block(out, "text", &text);
}

static void append_failure(struct buffer *text, const struct history *history,
                           const struct failure *failure)
{
    buffer_printf(text, "%s%s\n  Expected: %s\n  Got:      %s\n", text->length > 0 ? "\n" : "",
                  failure->kind.name,
                  failure->check != NULL ? failure->check->promise : "The run completes.",
                  failure->sentence);
    for (size_t i = 0; failure->finding != NULL && i < failure->finding->operation_count; i++) {
        size_t operation = failure->finding->operations[i];
        buffer_append_text(text, "    ");
        describe_time(text, history->operations.items[operation].start);
        buffer_append_text(text, "  ");
        describe_operation(text, history, operation);
        buffer_append_byte(text, '\n');
    }
}

static void append_failures(struct buffer *out, const struct plan_run *run)
{
    struct buffer text = {0};
    ARRAY_EACH(failure, &run->failures) {
        append_failure(&text, &run->result.history, failure);
    }
    buffer_append_text(out, "\n## What went wrong\n");
    append_block(out, "text", &text);
}

static void append_script(struct buffer *out, const struct plan_run *run)
{
    struct buffer script = {0};
    /* A planted bug is in no server that redis-cli could reach. */
    if (run->subject->plant == NULL && cli_script_write(&script, run)) {
        buffer_append_text(out, "\n## With redis-cli\n\n"
                                "Start empty servers with the settings above, on the ports that "
                                "this script names. Its timing is rougher\nthan Lapse's, so a "
                                "failure that needs an exact moment may take several tries.\n");
        append_block(out, "sh", &script);
    }
    buffer_free(&script);
}

static void append_scenario(struct buffer *out, const struct plan_run *run)
{
    struct buffer text = {0};
    buffer_append_text(out, "\n## With Lapse " LAPSE_VERSION "\n\nSave this as `" PLAN_FILE "`:\n");
    buffer_append(&text, buffer_slice(&run->yaml));
    append_block(out, "yaml", &text);
    buffer_append_text(out, "\nThen run:\n");
    subject_append_replay(&text, run->subject, PLAN_FILE);
    append_block(out, "sh", &text);
}

void reproduction_write(struct buffer *out, const struct plan_run *run)
{
    /* Kinds that reach here are made of Lapse's own words. */
    buffer_printf(out, "# A failure found by Lapse: %s\n", run->failures.items[0].kind.name);
    append_failures(out, run);
    append_nodes(out, run);
    append_settings(out, run);
    append_steps(out, run);
    append_script(out, run);
    append_scenario(out, run);
}
