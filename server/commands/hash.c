/* Commands on hashes. HSET removes a field's deadline, and the increments keep it. */
#include "store/hash.h"

#include <math.h>

#include "base/number.h"
#include "server/commands/arithmetic.h"
#include "server/commands/collection.h"
#include "server/commands/fields.h"
#include "server/commands/groups.h"

/* Returns how many are new, or -1 after an error. */
static int64_t put_pairs(struct call *call)
{
    if (call->count % 2 == 1) {
        reply_wrong_arity(call);
        return -1;
    }
    struct entry *entry = collection_for_adding(call, call->args[1], VALUE_HASH);
    if (entry == NULL) {
        return -1;
    }
    int64_t added = 0;
    for (size_t i = 2; i < call->count; i += 2) {
        struct member field = {.name = call->args[i], .value = call->args[i + 1]};
        added += hash_put(entry_collection(entry), &field, call_limits(call));
    }
    collection_changed(call, entry, call->args[1], "hset");
    effect_verbatim(call);
    return added;
}

static void command_hset(struct call *call)
{
    int64_t added = put_pairs(call);
    if (added >= 0) {
        reply_integer(call, added);
    }
}

static void command_hmset(struct call *call)
{
    if (put_pairs(call) >= 0) {
        reply_ok(call);
    }
}

/* Looks up the field at args[2]. Its value has no `data` if it is absent. */
static bool find_field(struct call *call, struct member *field)
{
    struct view view;
    if (!collection_view(call, call->args[1], VALUE_HASH, &view)) {
        return false;
    }
    if (!view_find(view, call->args[2], field)) {
        *field = (struct member){0};
    }
    field->name = call->args[2];
    return true;
}

static void command_hsetnx(struct call *call)
{
    struct member field;
    if (find_field(call, &field)) {
        reply_integer(call, field.value.data == NULL && put_pairs(call) > 0);
    }
}

static void command_hget(struct call *call)
{
    struct view view;
    if (collection_view(call, call->args[1], VALUE_HASH, &view)) {
        fields_reply_value(call, view, call->args[2]);
    }
}

static void command_hmget(struct call *call)
{
    struct view view;
    if (!collection_view(call, call->args[1], VALUE_HASH, &view)) {
        return;
    }
    reply_array(call, call->count - 2);
    for (size_t i = 2; i < call->count; i++) {
        fields_reply_value(call, view, call->args[i]);
    }
}

static void command_hexists(struct call *call)
{
    struct member field;
    if (find_field(call, &field)) {
        reply_integer(call, field.value.data != NULL);
    }
}

static void command_hstrlen(struct call *call)
{
    struct member field;
    if (find_field(call, &field)) {
        reply_integer(call, (int64_t)field.value.length);
    }
}

static void reply_all(struct call *call, bool with_names, bool with_values)
{
    struct view view;
    if (!collection_view(call, call->args[1], VALUE_HASH, &view)) {
        return;
    }
    (with_names && with_values ? reply_map : reply_array)(call, view_count(view));
    struct member_walk walk = view_walk(view);
    for (struct member field; member_walk_next(&walk, &field);) {
        if (with_names) {
            reply_bulk(call, field.name);
        }
        if (with_values) {
            reply_bulk(call, field.value);
        }
    }
}

static void command_hgetall(struct call *call)
{
    reply_all(call, true, true);
}

static void command_hkeys(struct call *call)
{
    reply_all(call, true, false);
}

static void command_hvals(struct call *call)
{
    reply_all(call, false, true);
}

static void update_field(struct call *call, const struct member *field)
{
    struct entry *entry = collection_for_adding(call, call->args[1], VALUE_HASH);
    hash_put(entry_collection(entry), field, call_limits(call));
    collection_changed(call, entry, call->args[1], call->command->name);
}

static void command_hincrby(struct call *call)
{
    int64_t amount;
    int64_t number = 0;
    struct member field;
    if (!argument_integer(call, 3, &amount) || !find_field(call, &field)) {
        return;
    }
    if (field.value.data != NULL && !parse_int64(field.value, &number)) {
        reply_error(call, "ERR hash value is not an integer");
    } else if (arithmetic_add(call, number, amount, &number)) {
        char text[NUMBER_TEXT_SIZE];
        field.value = format_int64(text, number);
        update_field(call, &field);
        effect_verbatim(call);
        reply_integer(call, number);
    }
}

static void command_hincrbyfloat(struct call *call)
{
    long double amount;
    long double number = 0;
    struct member field;
    struct buffer sum = {0};
    if (!parse_long_double(call->args[3], &amount)) {
        reply_error(call, "ERR value is not a valid float");
    } else if (!isfinite(amount)) {
        reply_error(call, "ERR value is NaN or Infinity");
    } else if (!find_field(call, &field)) {
        return;
    } else if (field.value.data != NULL && !parse_long_double(field.value, &number)) {
        reply_error(call, "ERR hash value is not a float");
    } else if (arithmetic_add_floats(call, number, amount, &sum)) {
        field.value = buffer_slice(&sum);
        update_field(call, &field);
        if (field.has_deadline) {
            EFFECT(call, SLICE("HSETEX"), call->args[1], SLICE("KEEPTTL"), SLICE("FIELDS"),
                   SLICE("1"), field.name, field.value);
        } else {
            EFFECT(call, SLICE("HSET"), call->args[1], field.name, field.value);
        }
        reply_bulk(call, field.value);
    }
    buffer_free(&sum);
}

static void command_hlen(struct call *call)
{
    collection_count(call, VALUE_HASH);
}

static void command_hdel(struct call *call)
{
    collection_remove(call, VALUE_HASH, hash_remove);
}

static void command_hscan(struct call *call)
{
    collection_scan(call, VALUE_HASH);
}

static void command_hrandfield(struct call *call)
{
    collection_pick(call, VALUE_HASH, "withvalues");
}

static const struct command rows[] = {
    {"hset", command_hset, -4, GROWS_FAST, ONE_KEY, "key field value [field value ...]",
     "Stores fields, and removes their TTLs"},
    {"hmset", command_hmset, -4, GROWS_FAST, ONE_KEY, "key field value [field value ...]",
     "The old form of HSET"},
    {"hsetnx", command_hsetnx, 4, GROWS_FAST, ONE_KEY, "key field value",
     "Stores a field if it is absent"},
    {"hget", command_hget, 3, READS_FAST, ONE_KEY, "key field", "Reads a field"},
    {"hmget", command_hmget, -3, READS_FAST, ONE_KEY, "key field [field ...]", "Reads fields"},
    {"hexists", command_hexists, 3, READS_FAST, ONE_KEY, "key field", "Whether a field exists"},
    {"hstrlen", command_hstrlen, 3, READS_FAST, ONE_KEY, "key field", "The length of a value"},
    {"hgetall", command_hgetall, 2, READS, ONE_KEY, "key", "Every field and value"},
    {"hkeys", command_hkeys, 2, READS, ONE_KEY, "key", "Every field"},
    {"hvals", command_hvals, 2, READS, ONE_KEY, "key", "Every value"},
    {"hlen", command_hlen, 2, READS_FAST, ONE_KEY, "key",
     "Counts the fields that have not expired"},
    {"hdel", command_hdel, -3, WRITES_FAST, ONE_KEY, "key field [field ...]", "Deletes fields"},
    {"hincrby", command_hincrby, 4, GROWS_FAST, ONE_KEY, "key field amount", "Adds an integer"},
    {"hincrbyfloat", command_hincrbyfloat, 4, GROWS_FAST, ONE_KEY, "key field amount",
     "Adds a number"},
    {"hscan", command_hscan, -3, READS, ONE_KEY,
     "key cursor [MATCH pattern] [COUNT count] [NOVALUES]", "Lists fields a few at a time"},
    {"hrandfield", command_hrandfield, -2, READS, ONE_KEY, "key [count [WITHVALUES]]",
     "Picks fields at random"},
};

const struct command_group hash_commands = COMMAND_GROUP("Hashes", rows);
