/* HGETEX, HGETDEL and HSETEX, which read or write fields and change their lifetime at once. */
#include "base/number.h"
#include "server/commands/collection.h"
#include "server/commands/fields.h"
#include "server/commands/groups.h"
#include "store/hash.h"

struct options {
    struct field_list fields;
    bool has_deadline;
    struct wall_time deadline;
    bool has_other_lifetime;             /* PERSIST or KEEPTTL */
    const struct slice *field_condition; /* FNX or FXX */
    const struct slice *key_condition;   /* Valkey's NX or XX */
};

static void read_option(struct call *call, size_t *at, struct options *options)
{
    bool is_write = options->fields.step == 2;
    const struct slice *word = &call->args[*at];
    enum deadline_form form;
    bool is_timed = argument_is_deadline_form(call, *at, &form);
    bool is_lifetime = is_timed || slice_is(*word, is_write ? "keepttl" : "persist");
    if (slice_is(*word, "fields")) {
        fields_read_list(call, at, &options->fields);
    } else if (is_lifetime && (options->has_deadline || options->has_other_lifetime)) {
        reply_error(call, "ERR Only one of EX, PX, EXAT, PXAT or %s arguments can be specified",
                    is_write ? "KEEPTTL" : "PERSIST");
    } else if (is_timed && *at + 1 == call->count) {
        reply_error(call, "ERR missing expire time");
    } else if (is_timed) {
        options->has_deadline = fields_read_deadline(call, ++*at, form, &options->deadline);
    } else if (is_lifetime) {
        options->has_other_lifetime = true;
    } else if (is_write && slice_is_among(*word, "fnx fxx")) {
        if (options->field_condition != NULL) {
            reply_error(call, "ERR Only one of FXX or FNX arguments can be specified");
        }
        options->field_condition = word;
    } else if (is_write && slice_is_among(*word, "nx xx") && options->key_condition == NULL) {
        options->key_condition = word;
    } else {
        reply_error(call, "ERR unknown argument: %.*s", SLICE_ARGS(*word));
    }
}

static bool read_options(struct call *call, struct options *options)
{
    for (size_t i = 2; i < call->count && !call->has_failed; i++) {
        read_option(call, &i, options);
    }
    if (!call->has_failed && options->fields.items == NULL) {
        reply_error(call, "ERR missing FIELDS argument");
    }
    return !call->has_failed;
}

/* `edit` may be NULL. */
static void read_and_edit(struct call *call, struct entry *entry, const struct field_list *fields,
                          struct field_edit *edit)
{
    reply_array(call, fields->count);
    for (size_t i = 0; i < fields->count; i++) {
        struct member field;
        if (!view_find(keyspace_view(call->access, entry), fields->items[i], &field)) {
            reply_null(call);
            continue;
        }
        reply_bulk(call, field.value);
        if (edit != NULL && (edit->change != FIELDS_PERSIST || field.has_deadline)) {
            fields_edit(edit, fields->items[i]);
        }
    }
    if (edit != NULL) {
        fields_finish_edit(call, edit);
    }
}

static void command_hgetex(struct call *call)
{
    struct entry *entry;
    struct options options = {.fields = {FIELDS_OF_GET_OR_SET, .step = 1}};
    if (!call_find_typed(call, call->args[1], VALUE_HASH, &entry) ||
        !read_options(call, &options)) {
        return;
    }
    struct field_edit edit = {.change = FIELDS_PERSIST, .entry = entry};
    if (options.has_deadline) {
        edit = fields_edit_deadline(call, entry, options.deadline);
    }
    read_and_edit(call, entry, &options.fields,
                  options.has_deadline || options.has_other_lifetime ? &edit : NULL);
}

static void command_hgetdel(struct call *call)
{
    struct field_edit edit = {.change = FIELDS_DELETE};
    struct field_list fields;
    if (call_find_typed(call, call->args[1], VALUE_HASH, &edit.entry) &&
        fields_read_only(call, &fields)) {
        read_and_edit(call, edit.entry, &fields, &edit);
    }
}

static bool conditions_hold(const struct options *options, struct view view)
{
    if (options->key_condition != NULL &&
        slice_is(*options->key_condition, "xx") != (view.value != NULL)) {
        return false;
    }
    for (size_t i = 0; i < options->fields.count && options->field_condition != NULL; i++) {
        struct member field;
        if (view_find(view, options->fields.items[2 * i], &field) !=
            slice_is(*options->field_condition, "fxx")) {
            return false;
        }
    }
    return true;
}

static void delete_fields(struct call *call, struct entry *entry, const struct field_list *fields)
{
    struct field_edit edit = {.change = FIELDS_DELETE, .entry = entry};
    for (size_t i = 0; i < fields->count; i++) {
        struct member field;
        if (view_find(keyspace_view(call->access, entry), fields->items[2 * i], &field)) {
            fields_edit(&edit, fields->items[2 * i]);
        }
    }
    fields_finish_edit(call, &edit);
}

static void emit_assignment(struct call *call, const struct options *options)
{
    char text[NUMBER_TEXT_SIZE];
    size_t words = 2 * options->fields.count;
    size_t lifetime_words = options->has_deadline ? 2 : options->has_other_lifetime;
    effect_begin(call, 2 + (lifetime_words > 0 ? lifetime_words + 2 : 0) + words);
    effect_add(call, lifetime_words > 0 ? SLICE("HSETEX") : SLICE("HSET"));
    effect_add(call, call->args[1]);
    if (lifetime_words > 0) {
        effect_add(call, options->has_deadline ? SLICE("PXAT") : SLICE("KEEPTTL"));
        if (options->has_deadline) {
            effect_add(call, format_int64(text, options->deadline.ms));
        }
        effect_add(call, SLICE("FIELDS"));
        effect_add(call, format_int64(text, (int64_t)options->fields.count));
    }
    for (size_t i = 0; i < words; i++) {
        effect_add(call, options->fields.items[i]);
    }
}

static void assign_fields(struct call *call, const struct options *options)
{
    struct entry *entry = collection_for_adding(call, call->args[1], VALUE_HASH);
    struct value *hash = entry_collection(entry);
    for (size_t i = 0; i < options->fields.count; i++) {
        const struct slice *pair = &options->fields.items[2 * i];
        struct member field;
        if (!options->has_other_lifetime || !view_find(view_of_stored(hash), pair[0], &field)) {
            field = (struct member){.has_deadline = options->has_deadline,
                                    .deadline = options->deadline};
        }
        field.name = pair[0];
        field.value = pair[1];
        hash_put(hash, &field, call_limits(call));
    }
    collection_changed(call, entry, call->args[1], "hset");
    emit_assignment(call, options);
    if (options->has_deadline) {
        notify(call->access, EVENT_HASH, "hexpire", call->args[1]);
    }
}

static void command_hsetex(struct call *call)
{
    struct entry *entry;
    struct options options = {.fields = {FIELDS_OF_GET_OR_SET, .step = 2}};
    if (!read_options(call, &options) ||
        !call_find_typed(call, call->args[1], VALUE_HASH, &entry)) {
        return;
    }
    bool holds = conditions_hold(&options, keyspace_view(call->access, entry));
    if (holds && options.has_deadline && access_is_past(call->access, options.deadline)) {
        delete_fields(call, entry, &options.fields);
    } else if (holds) {
        assign_fields(call, &options);
    }
    reply_integer(call, holds);
}

static const struct command rows[] = {
    {"hgetex", command_hgetex, -5, WRITES_FAST, ONE_KEY,
     "key [<EX|PX|EXAT|PXAT> time|PERSIST] FIELDS numfields field [field ...]",
     "Reads fields and changes their deadlines"},
    {"hgetdel", command_hgetdel, -5, WRITES_FAST, ONE_KEY, "key FIELDS numfields field [field ...]",
     "Reads fields and deletes them"},
    {"hsetex", command_hsetex, -6, GROWS_FAST, ONE_KEY,
     "key [FNX|FXX] [<EX|PX|EXAT|PXAT> time|KEEPTTL] FIELDS numfields field value [field value "
     "...]",
     "Stores fields with a deadline"},
};

const struct command_group hash_combined_commands = COMMAND_GROUP("Deadlines of hash fields", rows);
