/* What the page's script draws from, as the `RunData` of assets/data.js. */
#include <inttypes.h>

#include "harness/history/describe.h"
#include "harness/report/json.h"
#include "harness/report/life/life.h"
#include "harness/report/outcome.h"
#include "harness/report/sections.h"

static void open_list(struct buffer *out, const char *name)
{
    buffer_printf(out, "\"%s\":[", name);
}

static void add_text(struct buffer *out, const char *text)
{
    json_append_string(out, slice_of(text));
}

/* Frees the text. */
static void add_buffer(struct buffer *out, struct buffer *text)
{
    json_append_string(out, buffer_slice(text));
    buffer_free(text);
}

static void add_time(struct buffer *out, int64_t time)
{
    if (time == TIME_NEVER) {
        buffer_append_text(out, "null,");
    } else {
        json_append_number(out, time);
    }
}

/* Every `Stretch` starts alike. */
static void open_stretch(struct buffer *out, int64_t start, int64_t end, const char *class)
{
    buffer_append_byte(out, '[');
    add_time(out, start);
    add_time(out, end);
    add_text(out, class);
}

static void write_node(struct buffer *out, const struct story *story, size_t node)
{
    buffer_append_text(out, "{\"name\":");
    add_text(out, story->history->nodes.items[node].name);
    buffer_append_text(out, "\"strips\":{");
    for (enum strip strip = 0; strip < STRIP_COUNT; strip++) {
        open_list(out, story_strip_name(strip));
        ARRAY_EACH(span, &story->strips[node][strip].list) {
            struct buffer label = {0};
            story_label(&label, story, strip, span);
            open_stretch(out, span->start, span->end, story_class(strip, span));
            add_buffer(out, &label);
            json_close(out, ']');
        }
        json_close(out, ']');
    }
    json_close(out, '}');
    json_close(out, '}');
}

static void write_story(struct buffer *out, const struct story *story)
{
    const struct history *history = story->history;
    open_list(out, "nodes");
    for (size_t node = 0; node < history->nodes.count; node++) {
        write_node(out, story, node);
    }
    json_close(out, ']');
    open_list(out, "clients");
    ARRAY_EACH(client, &history->clients) {
        add_text(out, client->name);
    }
    json_close(out, ']');
    open_list(out, "faults");
    ARRAY_EACH(fault, &story->faults) {
        const struct history_event *event = &history->events.items[*fault];
        struct buffer text = {0};
        describe_event(&text, history, *fault);
        buffer_printf(out, "{\"time\":%" PRId64 ",\"node\":%d,\"text\":", event->start,
                      MAX(event->node, NO_NODE));
        add_buffer(out, &text);
        json_close(out, '}');
    }
    json_close(out, ']');
}

static ptrdiff_t key_index(const struct rows *rows, struct slice key)
{
    return key.data != NULL ? rows_key_index(rows, key) : -1;
}

static void write_finding(struct buffer *out, const struct report *report, const struct rows *rows,
                          enum check_id check, const struct finding *finding)
{
    const struct history *history = report->history;
    buffer_printf(out, "{\"key\":%td,\"node\":%d,\"causeNode\":%d,\"stretch\":",
                  key_index(rows, finding->key), finding->node,
                  finding->cause != NO_EVENT ? history->events.items[finding->cause].node
                                             : NO_NODE);
    open_stretch(out, finding->start, finding->end,
                 outcome_of_verdict(report, check, finding->verdict)->tone);
    add_text(out, finding->sentence);
    json_close(out, ']');
    open_list(out, "proof");
    for (size_t i = 0; i < finding->operation_count; i++) {
        const struct history_operation *operation =
            &history->operations.items[finding->operations[i]];
        struct buffer text = {0};
        describe_command(&text, operation->args, operation->count);
        buffer_append_text(&text, " → ");
        describe_outcome(&text, operation);
        buffer_printf(out, "{\"client\":%d,\"node\":%d,\"stretch\":", operation->client,
                      operation->node);
        open_stretch(out, operation->start, operation->end,
                     operation->end == TIME_NEVER ? "pending" : "call");
        add_buffer(out, &text);
        json_close(out, ']');
        json_close(out, '}');
    }
    json_close(out, ']');
    json_close(out, '}');
}

static void write_check(struct buffer *out, const struct report *report, const struct rows *rows,
                        enum check_id check)
{
    const struct check_result *result = &report->judgement->checks[check];
    buffer_printf(out, "{\"name\":\"%s\",", check_info(check)->name);
    open_list(out, "findings");
    ARRAY_EACH(finding, &result->findings) {
        write_finding(out, report, rows, check, finding);
    }
    json_close(out, ']');
    open_list(out, "sightings");
    ARRAY_EACH(sighting, &result->sightings) {
        open_stretch(out, sighting->start, sighting->end,
                     outcome_of_verdict(report, check, sighting->verdict)->tone);
        json_append_number(out, key_index(rows, sighting->key));
        json_close(out, ']');
    }
    json_close(out, ']');
    json_close(out, '}');
}

static void write_lives(struct buffer *out, const struct rows *rows)
{
    struct lives lives = lives_retell(rows->history);
    open_list(out, "lives");
    ARRAY_EACH(span, &lives.spans) {
        ptrdiff_t key = rows_key_index(rows, span->key);
        if (key >= 0 && ((size_t)key < rows->found_keys || span->end >= rows->whole_from)) {
            const int64_t numbers[] = {
                key,         span->db,  span->node,    span->state, span->ends_in_deletion,
                span->start, span->end, span->deadline};
            for (size_t i = 0; i < COUNT_OF(numbers); i++) {
                add_time(out, numbers[i]);
            }
        }
    }
    json_close(out, ']');
    lives_free(&lives);
}

void section_data(struct buffer *out, const struct report *report, const struct story *story,
                  const struct rows *rows)
{
    buffer_printf(out,
                  "<script type=\"application/json\" id=\"data\">{\"start\":%" PRId64
                  ",\"end\":%" PRId64 ",\"wholeFrom\":%" PRId64 ",",
                  story->start, story->end, MAX(rows->whole_from, story->start));
    write_story(out, story);
    open_list(out, "checks");
    enum check_id order[CHECK_COUNT] = {0};
    outcome_order_checks(report, order);
    for (size_t i = 0; i < CHECK_COUNT; i++) {
        if (report->judgement->checks[order[i]].findings.count > 0) {
            write_check(out, report, rows, order[i]);
        }
    }
    json_close(out, ']');
    open_list(out, "keys");
    ARRAY_EACH(key, &rows->keys) {
        json_append_string(out, *key);
    }
    json_close(out, ']');
    write_lives(out, rows);
    buffer_append_text(out, "\"rows\":");
    rows_write(out, rows);
    buffer_truncate(out, out->length - 1);
    buffer_append_text(out, "}</script>\n");
}
