/* Turns each link's stream into units, following SELECT and MULTI. */
#include "harness/check/facts/units.h"

enum {
    UNKNOWN_DB = -1
};

/* A stream that resumes need not name its database again. */
static int first_database(const struct facts *facts, size_t index)
{
    const struct history_link *link = &facts->history->links.items[index];
    int previous = facts->links.items[index].previous;
    int db = UNKNOWN_DB;
    if (previous != NO_LINK) {
        ARRAY_EACH(selection, &facts->links.items[previous].selections) {
            db = selection->offset <= link->offset ? selection->db : db;
        }
    }
    if (db != UNKNOWN_DB) {
        return db;
    }
    ARRAY_EACH(key, &facts->keys.all) {
        if (key->db != 0) {
            return UNKNOWN_DB;
        }
    }
    return 0;
}

static void add_unit(struct facts *facts, size_t index, const struct history_command *last,
                     call_array *calls)
{
    const struct history_link *link = &facts->history->links.items[index];
    int64_t applied = MIN(link_time_acknowledged(link, last->offset), facts->duration);
    struct unit shell =
        unit_at(facts, link->replica, last->delivered, MAX(applied, last->delivered));
    shell.tenure = NO_TENURE;
    shell.link = (int)index;
    shell.offset = last->offset;
    shell.first = (size_t)(last - link->commands.items);
    shell.is_transaction = calls->count > 1;
    bool is_misplaced = false;
    ARRAY_EACH(call, calls) {
        is_misplaced |= call->db == UNKNOWN_DB;
        call->db = MAX(call->db, 0);
    }
    struct unit *unit = unit_new(facts, &shell, calls);
    if (unit != NULL && is_misplaced) {
        unit->is_wide = true;
        unit->call_count = unit->key_count = 0;
    }
    if (unit != NULL && unit->writes) {
        ARRAY_PUSH(&facts->links.items[index].units, unit);
    }
}

static void read_link(struct facts *facts, size_t index, call_array *calls)
{
    const struct history_link *link = &facts->history->links.items[index];
    struct link_facts *known = &facts->links.items[index];
    int db = first_database(facts, index);
    bool in_transaction = false;
    calls->count = 0;
    ARRAY_PUSH(&known->selections, (struct selection){link->offset, db});
    ARRAY_EACH(command, &link->commands) {
        struct slice name = command->args[0];
        if (command->delivered == TIME_NEVER) {
            return;
        }
        if (unit_selects(command->args, command->count, &db)) {
            ARRAY_PUSH(&known->selections, (struct selection){command->offset, db});
        } else if (slice_is_among(name, "multi exec")) {
            in_transaction = slice_is(name, "multi");
        } else {
            ARRAY_PUSH(calls, (struct model_call){
                                  .command = model_command_find(command->args, command->count),
                                  .db = db,
                                  .args = command->args,
                                  .count = command->count});
        }
        if (!in_transaction && calls->count > 0) {
            add_unit(facts, index, command, calls);
            calls->count = 0;
        }
    }
}

void units_read_streams(struct facts *facts)
{
    call_array calls = {0};
    for (size_t i = 0; i < facts->links.count; i++) {
        read_link(facts, i, &calls);
    }
    ARRAY_FREE(&calls);
}
