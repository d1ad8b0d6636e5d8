#include "server/commands/deadline.h"

#include "base/number.h"

void deadline_delete_now(struct call *call, struct entry *entry, struct slice key)
{
    keyspace_delete(call->access, entry, REMOVAL_EXPIRED);
    unit_add_deletion(call->access, key, call->node->config->lazy_expire);
    notify(call->access, EVENT_GENERIC, "del", key);
}

void deadline_apply(struct call *call, struct entry *entry, struct slice key,
                    struct wall_time deadline)
{
    if (access_is_past(call->access, deadline)) {
        deadline_delete_now(call, entry, key);
        return;
    }
    char text[NUMBER_TEXT_SIZE];
    keyspace_set_deadline(call->access, entry, deadline);
    EFFECT(call, SLICE("PEXPIREAT"), key, format_int64(text, deadline.ms));
    notify(call->access, EVENT_GENERIC, "expire", key);
}

bool deadline_remove(struct call *call, struct entry *entry, struct slice key)
{
    if (!entry_has_deadline(entry)) {
        return false;
    }
    keyspace_clear_deadline(call->access, entry);
    EFFECT(call, SLICE("PERSIST"), key);
    notify(call->access, EVENT_GENERIC, "persist", key);
    return true;
}

int64_t deadline_in_form(const struct call *call, struct wall_time deadline,
                         enum deadline_form form)
{
    int64_t ms = MAX(deadline.ms, 0);
    if (form <= DEADLINE_IN_MS) {
        ms = MAX(ms - MAX(call->access->now.ms, 0), 0);
    }
    return form == DEADLINE_IN_MS || form == DEADLINE_AT_MS ? ms : ms / 1000 + (ms % 1000 >= 500);
}

unsigned deadline_condition_named(struct slice word)
{
    return slice_flag(word, "nx xx gt lt");
}

bool deadline_conditions_hold(unsigned conditions, const struct wall_time *current,
                              struct wall_time wanted)
{
    unsigned facts = IF_NO_DEADLINE | IF_EARLIER;
    if (current != NULL) {
        facts = IF_ANY_DEADLINE | (wanted.ms > current->ms ? IF_LATER : 0U) |
                (wanted.ms < current->ms ? IF_EARLIER : 0U);
    }
    return (conditions & ~facts) == 0;
}
