#include "harness/wire/migration.h"

static int client_named(struct history *history, const char *name)
{
    ARRAY_EACH(client, &history->clients) {
        if (strcmp(client->name, name) == 0) {
            return (int)(client - history->clients.items);
        }
    }
    return history_add_client(history, slice_of(name));
}

/* MIGRATE begins each connection with SELECT, after any AUTH. */
static void read_opening(struct migration *migration, struct slice command)
{
    struct stage *stage = migration->stage;
    if (slice_is(command, "auth")) {
        migration->logins++;
    } else if (slice_is(command, "select")) {
        char *name = text_format("node %s", stage_node_name(stage, migration->from));
        migration->dialogue =
            (struct dialogue){stage, client_named(stage->history, name), .node = migration->to};
        free(name);
    } else {
        migration->is_other = true;
    }
}

void migration_from_sender(struct migration *migration, struct slice bytes)
{
    struct request request;
    if (migration->is_other || migration->commands.is_broken) {
        return;
    }
    frames_feed(&migration->commands, bytes);
    while (!migration->is_other && frames_take_command(&migration->commands, &request)) {
        if (migration->dialogue.stage == NULL && request.count > 0) {
            read_opening(migration, request.args[0]);
        }
        if (migration->dialogue.stage != NULL && request.count > 0) {
            dialogue_request(&migration->dialogue, request.args, request.count,
                             stage_time_us(migration->stage));
        }
    }
}

void migration_from_recipient(struct migration *migration, struct slice bytes)
{
    struct resp_value reply;
    if (migration->is_other || migration->replies.is_broken) {
        return;
    }
    frames_feed(&migration->replies, bytes);
    while (frames_take_reply(&migration->replies, &reply, &(struct error){0})) {
        if (migration->logins > 0) {
            migration->logins--;
        } else {
            dialogue_response(&migration->dialogue, &reply);
        }
        resp_value_free(&reply);
    }
}

void migration_close(struct migration *migration)
{
    /* The recipient may yet read what was passed on, so the end of the connection is left open. */
    buffer_free(&migration->dialogue.unanswered);
    frames_free(&migration->commands);
    frames_free(&migration->replies);
}
