/* What can be told of a script from its text. */
#include "harness/check/facts/units.h"
#include "harness/model/script/sha1.h"

static enum script_reach reach_of_call(struct slice arguments)
{
    struct slice head = slice_take_until(&arguments, ')');
    struct slice quoted = slice_trim(slice_take_until(&head, ','));
    if (quoted.length < 2 || (quoted.data[0] != '\'' && quoted.data[0] != '"')) {
        return REACHES_ANY_KEY;
    }
    struct slice name = {quoted.data + 1, quoted.length - 2};
    const struct model_command *command = model_command_find(&name, 1);
    if (command != NULL && (command->flags & MODEL_NO_DATA)) {
        return slice_is(name, "select") ? REACHES_OTHER_DATABASES : REACHES_DECLARED_KEYS;
    }
    /* A command with subcommands has its key third. */
    if (command == NULL && !slice_starts_with(slice_trim(head), "KEYS[")) {
        slice_take_until(&head, ',');
    }
    if (!slice_starts_with(slice_trim(head), "KEYS[") ||
        memmem(head.data, head.length, "..", 2) != NULL) {
        return REACHES_ANY_KEY;
    }
    return slice_is_among(name, "move copy") ? REACHES_OTHER_DATABASES : REACHES_DECLARED_KEYS;
}

static enum script_reach reach_of_text(struct slice text)
{
    enum script_reach reach = REACHES_DECLARED_KEYS;
    const char *found;
    while (text.length > 0 && (found = memmem(text.data, text.length, "call", 4)) != NULL) {
        text = slice_trim(slice_skip(text, (size_t)(found - text.data) + 4));
        enum script_reach more =
            slice_starts_with(text, "(") ? reach_of_call(slice_skip(text, 1)) : REACHES_ANY_KEY;
        reach = MAX(reach, more);
    }
    return reach;
}

static void add_script(struct facts *facts, struct slice text)
{
    if (keys_find(&facts->scripts.names, 0, text) != NO_KEY) {
        return;
    }
    char name[SHA1_TEXT_SIZE];
    model_add_script(facts->model, text);
    keys_number(&facts->scripts.names, 0, text);
    keys_number(&facts->scripts.names, 0, arena_copy(&facts->arena, sha1_spell(text, name)));
    enum script_reach reach = reach_of_text(text);
    while (facts->scripts.reaches.count < facts->scripts.names.all.count) {
        ARRAY_PUSH(&facts->scripts.reaches, reach);
    }
}

void scripts_gather(struct facts *facts)
{
    ARRAY_EACH(operation, &facts->history->operations) {
        const struct slice *args = operation->args;
        if (operation->count < 3) {
            continue;
        }
        if (slice_is(args[0], "eval") || slice_is(args[0], "eval_ro")) {
            add_script(facts, args[1]);
        } else if (slice_is(args[0], "script") && slice_is(args[1], "load")) {
            add_script(facts, args[2]);
        }
    }
}

enum script_reach script_reach_of(const struct facts *facts, const struct model_call *call)
{
    int script = call->count < 2 ? NO_KEY : keys_find(&facts->scripts.names, 0, call->args[1]);
    return script == NO_KEY ? REACHES_ANY_KEY : facts->scripts.reaches.items[script];
}

void scripts_add_other_databases(struct facts *facts)
{
    uint64_t in_use = 0;
    ARRAY_EACH(key, &facts->keys.all) {
        in_use |= key->db < 64 ? UINT64_C(1) << key->db : 0;
    }
    ARRAY_EACH(each, &facts->units) {
        struct unit *unit = *each;
        size_t declared = unit_may_roam(unit) ? unit->key_count : 0;
        for (size_t i = 0; i < declared; i++) {
            struct slice name = facts->keys.all.items[unit->keys[i]].name;
            for (uint64_t rest = in_use; rest != 0; rest &= rest - 1) {
                unit_add_key(facts, unit, keys_number(&facts->keys, __builtin_ctzll(rest), name));
            }
        }
    }
}
