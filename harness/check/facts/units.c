#include "harness/check/facts/units.h"

#include "base/number.h"
#include "harness/model/script/sha1.h"

struct unit unit_at(const struct facts *facts, int node, int64_t start, int64_t end)
{
    return (struct unit){.node = node,
                         .tenure = tenures_find(&facts->tenures, node, start, end),
                         .link = NO_LINK,
                         .start = start,
                         .end = end,
                         .wall = clock_range(&facts->nodes[node].clock, start, end),
                         .first = NO_OPERATION,
                         .answer = NO_OPERATION,
                         .is_certain = true};
}

/* The room for keys doubles whenever their number reaches a power of two. */
bool unit_add_key(struct facts *facts, struct unit *unit, int key)
{
    size_t count = unit->key_count;
    for (size_t i = 0; i < count; i++) {
        if (unit->keys[i] == key) {
            return false;
        }
    }
    if ((count & (count - 1)) == 0) {
        int *keys = ARENA_NEW(&facts->arena, int, MAX(2 * count, 1));
        unit->keys = count == 0 ? keys : memcpy(keys, unit->keys, count * sizeof *keys);
    }
    unit->keys[unit->key_count++] = key;
    return true;
}

struct builder {
    struct facts *facts;
    struct unit *unit;
    bool is_understood;
};

static void add_named_key(void *context, int db, struct slice name, bool is_written)
{
    const struct builder *builder = context;
    if (is_written || builder->is_understood) {
        unit_add_key(builder->facts, builder->unit, keys_number(&builder->facts->keys, db, name));
    }
}

/* Of a command that the model has never heard of, any argument may be a key that it writes. */
static void add_keys(struct builder *builder, const struct model_call *call)
{
    if (call->command != NULL) {
        model_command_keys(call->command, call->db, call->args, call->count, add_named_key,
                           builder);
        return;
    }
    for (size_t i = 1; i < call->count; i++) {
        add_named_key(builder, call->db, call->args[i], true);
    }
}

static unsigned flags_of(const struct model_call *call)
{
    if (call->count > 1 && slice_is(call->args[0], "debug") &&
        slice_is(call->args[1], "populate")) {
        return MODEL_WRITES | MODEL_DATABASE;
    }
    return call->command != NULL ? call->command->flags : MODEL_WRITES;
}

/* A read that the model cannot follow tells it nothing. Listings are read key by key elsewhere. */
static bool is_of_use(const struct model_call *call)
{
    unsigned flags = flags_of(call);
    if ((flags & MODEL_NO_DATA) || (call->reply != NULL && model_is_refusal(call->reply))) {
        return false;
    }
    return (flags & MODEL_WRITES) || (call->command->run != NULL && !(flags & MODEL_DATABASE));
}

struct unit *unit_new(struct facts *facts, const struct unit *shell, const call_array *calls)
{
    struct unit unit = *shell;
    struct builder builder = {facts, &unit, true};
    struct model_call *kept = ARENA_NEW(&facts->arena, struct model_call, calls->count);
    size_t count = 0;
    ARRAY_EACH(call, calls) {
        if (is_of_use(call)) {
            unsigned flags = flags_of(call);
            builder.is_understood &=
                call->command != NULL &&
                (call->command->run != NULL || !(flags & (MODEL_SCRIPT | MODEL_DATABASE)));
            unit.writes |= (flags & MODEL_WRITES) != 0;
            unit.is_wide |= (flags & MODEL_DATABASE) != 0;
            unit.is_script |= (flags & MODEL_SCRIPT) != 0;
            enum script_reach reach =
                (flags & MODEL_SCRIPT) ? script_reach_of(facts, call) : REACHES_DECLARED_KEYS;
            unit.reach = MAX(unit.reach, reach);
            kept[count++] = *call;
        }
    }
    if (count == 0 || (!unit.writes && !unit.is_certain)) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        add_keys(&builder, &kept[i]);
    }
    if (builder.is_understood && (!unit.is_wide || count == 1)) {
        unit.calls = kept;
        unit.call_count = count;
    }
    unit.key_count = unit.is_wide ? 0 : unit.key_count;
    return memcpy(ARENA_NEW(&facts->arena, struct unit, 1), &unit, sizeof unit);
}

struct unit *unit_new_part(struct facts *facts, const struct unit *whole, int key,
                           const struct model_call *call)
{
    struct unit *part = memcpy(ARENA_NEW(&facts->arena, struct unit, 1), whole, sizeof *whole);
    part->key_count = part->call_count = 0;
    part->is_wide = part->is_script = part->is_transaction = false;
    part->reach = REACHES_DECLARED_KEYS;
    part->is_part = true;
    part->writes = call == NULL || (call->command->flags & MODEL_WRITES);
    unit_add_key(facts, part, key);
    if (call != NULL) {
        part->calls = memcpy(ARENA_NEW(&facts->arena, struct model_call, 1), call, sizeof *call);
        part->call_count = 1;
    }
    return part;
}

bool unit_only_sets_deadlines(const struct unit *unit)
{
    if (unit == NULL || unit->call_count != 1) {
        return false;
    }
    const char *name = unit->calls->command->name;
    return strstr(name, "expire") != NULL || strstr(name, "persist") != NULL ||
           strstr(name, "getex") != NULL;
}

static bool names_script_of(const struct model_call *by_name, const struct model_call *by_text)
{
    char name[SHA1_TEXT_SIZE];
    return by_name->count > 1 && by_text->count > 1 && slice_is(by_name->args[0], "evalsha") &&
           slice_is(by_text->args[0], "eval") &&
           slice_is(by_name->args[1], sha1_spell(by_text->args[1], name).data);
}

bool unit_same_command(const struct unit *a, const struct unit *b)
{
    bool is_same = a->call_count == b->call_count;
    for (size_t i = 0; i < a->call_count && is_same; i++) {
        const struct model_call *first = &a->calls[i];
        const struct model_call *second = &b->calls[i];
        /* A client library sends a script's text once on each connection, and then its name. */
        bool is_one_script = names_script_of(first, second) || names_script_of(second, first);
        is_same = (is_one_script || first->command == second->command) && first->db == second->db &&
                  first->count == second->count;
        for (size_t j = is_one_script ? 2 : 1; j < first->count && is_same; j++) {
            is_same = slice_equal(first->args[j], second->args[j]);
        }
    }
    return is_same;
}

bool unit_selects(const struct slice *args, size_t count, int *db)
{
    int64_t number;
    if (count != 2 || !slice_is(args[0], "select") || !parse_int64(args[1], &number) ||
        number < 0 || number > INT32_MAX) {
        return false;
    }
    *db = (int)number;
    return true;
}

bool unit_swaps(const struct unit *unit, int db)
{
    const struct model_call *call = unit->calls;
    int64_t first;
    int64_t second;
    return unit->is_wide && unit->call_count == 1 && slice_is(call->args[0], "swapdb") &&
           call->count == 3 && parse_int64(call->args[1], &first) &&
           parse_int64(call->args[2], &second) && (first == db || second == db);
}
