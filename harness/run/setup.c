/* What a run does with its new nodes before the first step. */
#include "base/number.h"
#include "harness/run/steps/steps.h"

#define SYNC_DELAY "repl-diskless-sync-delay"

static void ask_setting(struct task *task, const char *name, task_reply_action *then)
{
    task_try(task, task_connection(task, task->step.node),
             COMMAND(SLICE("CONFIG"), SLICE("GET"), slice_of(name)), then);
}

static void on_save_points(struct task *task, const struct resp_value *reply)
{
    if (reply != NULL && reply->count == 2) {
        char *points = slice_to_text(reply->items[1].text);
        history_add_setting(task->run->stage.history, (int)task->step.node, "save", points);
        free(points);
    }
    task_succeed(task);
}

/* The checks must know whether a shutdown saves, and servers have different defaults. */
void record_save_points(struct task *task)
{
    ask_setting(task, "save", on_save_points);
}

static void set_sync_delay(struct task *task, int64_t seconds)
{
    char text[NUMBER_TEXT_SIZE];
    task_try(task, task_connection(task, task->step.node),
             COMMAND(SLICE("CONFIG"), SLICE("SET"), SLICE(SYNC_DELAY), format_int64(text, seconds)),
             task_ignore_reply);
}

static void on_sync_delay(struct task *task, const struct resp_value *reply)
{
    int64_t *seconds = &task->run->nodes[task->step.node].sync_delay_seconds;
    if (reply != NULL && reply->count == 2 && parse_int64(reply->items[1].text, seconds)) {
        set_sync_delay(task, 0);
    } else {
        task_succeed(task);
    }
}

/* Or else every run with a replica would begin with five idle seconds. */
void lift_sync_delay(struct task *task)
{
    ask_setting(task, SYNC_DELAY, on_sync_delay);
}

void restore_sync_delay(struct task *task)
{
    int64_t seconds = task->run->nodes[task->step.node].sync_delay_seconds;
    if (seconds != 0) {
        set_sync_delay(task, seconds);
    } else {
        task_succeed(task);
    }
}

/* Each name once. */
static void append_names(struct buffer *out, const struct setting *settings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (settings_value((struct settings){settings, i}, settings[i].name, NULL) == NULL) {
            buffer_printf(out, "%s%s", i > 0 ? ", " : "", settings[i].name);
        }
    }
}

static void describe_left_out(struct buffer *out, const struct run *run, size_t node)
{
    const struct server *server = stage_server(&run->stage, node);
    struct node_config config =
        node_config_make(run->stage.scenario, run->request.variant, node, server);
    if (config.unknown.count > 0) {
        buffer_printf(out, "Not passed to %s, which does not know them: ", server->title);
        append_names(out, config.unknown.items, config.unknown.count);
        buffer_append_byte(out, '\n');
    }
    if (config.owned.count > 0) {
        buffer_append_text(out, "Not taken from the config file, as Lapse decides them: ");
        append_names(out, config.owned.items, config.owned.count);
        buffer_append_byte(out, '\n');
    }
    node_config_free(&config);
}

static bool has_recorded_link(const struct history *history, size_t primary)
{
    ARRAY_EACH(link, &history->links) {
        if (link->primary == (int)primary) {
            return true;
        }
    }
    return false;
}

static void describe_unrecorded(struct buffer *out, const struct run *run, size_t node)
{
    const struct stage *stage = &run->stage;
    const struct server *server = stage_server(stage, node);
    bool is_unread = stage_has_replicas(stage, node) && !has_recorded_link(stage->history, node);
    if (stage->scenario->nodes.count > 1 && (is_unread || server->driver->has_own_replication)) {
        buffer_printf(out,
                      "Not recorded: the replication streams of %s, whose protocol Lapse cannot "
                      "read. The checks judge what clients saw\n",
                      server->title);
    }
}

void run_note_omissions(struct run *run)
{
    struct buffer lines = {0};
    for (size_t node = 0; node < run->stage.scenario->nodes.count; node++) {
        describe_left_out(&lines, run, node);
        describe_unrecorded(&lines, run, node);
    }
    /* Most nodes have the same to say. */
    for (struct slice rest = buffer_slice(&lines); rest.length > 0;) {
        struct slice line = slice_take_until(&rest, '\n');
        if (memmem(rest.data, rest.length, line.data, line.length + 1) == NULL) {
            run_note(run, CUE_NOTE, "%.*s", SLICE_ARGS(line));
        }
    }
    buffer_free(&lines);
}
