#include "server/commands/fields.h"

#include "base/number.h"
#include "server/commands/collection.h"
#include "store/hash.h"

/* Redis words these differently for each family of commands. */
static const char *const bad_counts[] = {
    [FIELDS_AFTER_KEY] = "Number of fields must be a positive integer",
    [FIELDS_OF_EXPIRY] = "Parameter `numFields` should be greater than 0",
    [FIELDS_OF_GET_OR_SET] = "invalid number of fields",
};

static void reply_mismatch(struct call *call, enum field_syntax syntax)
{
    reply_error(call, syntax == FIELDS_AFTER_KEY
                          ? "ERR The `numfields` parameter must match the number of arguments"
                          : "ERR wrong number of arguments");
}

bool fields_read_list(struct call *call, size_t *at, struct field_list *fields)
{
    int64_t count;
    if (fields->items != NULL) {
        reply_error(call, "ERR FIELDS keyword specified multiple times");
    } else if (fields->syntax == FIELDS_OF_EXPIRY && *at + 2 >= call->count) {
        reply_error(call, "ERR FIELDS requires at least numfields and one field argument");
    } else if (*at + 1 >= call->count || !parse_int64(call->args[*at + 1], &count) || count < 1 ||
               (fields->syntax != FIELDS_AFTER_KEY && count > INT32_MAX)) {
        reply_error(call, "ERR %s", bad_counts[fields->syntax]);
    } else if ((size_t)count > (call->count - *at - 2) / fields->step) {
        reply_mismatch(call, fields->syntax);
    } else {
        fields->items = &call->args[*at + 2];
        fields->count = (size_t)count;
        *at += 1 + fields->count * fields->step;
    }
    return !call->has_failed;
}

bool fields_read_only(struct call *call, struct field_list *fields)
{
    size_t at = 2;
    *fields = (struct field_list){.syntax = FIELDS_AFTER_KEY, .step = 1};
    if (!slice_is(call->args[at], "fields")) {
        reply_error(call, "ERR Mandatory argument FIELDS is missing or not at the right position");
    } else if (fields_read_list(call, &at, fields) && at + 1 < call->count) {
        reply_mismatch(call, fields->syntax);
    }
    return !call->has_failed;
}

bool fields_read_deadline(struct call *call, size_t at, enum deadline_form form,
                          struct wall_time *deadline)
{
    int64_t amount;
    if (parse_int64(call->args[at], &amount) && amount < 0) {
        reply_error(call, "ERR invalid expire time, must be >= 0");
    } else if (argument_deadline(call, at, form, 0, deadline) &&
               deadline->ms > FIELD_MAX_DEADLINE_MS && !call_is_replayed(call)) {
        reply_error(call, "ERR invalid expire time in '%s' command", call->command->name);
    }
    return !call->has_failed;
}

void fields_reply_value(struct call *call, struct view view, struct slice name)
{
    struct member field;
    if (view_find(view, name, &field)) {
        reply_bulk(call, field.value);
    } else {
        reply_null(call);
    }
}

struct field_edit fields_edit_deadline(const struct call *call, struct entry *entry,
                                       struct wall_time deadline)
{
    return (struct field_edit){.change = access_is_past(call->access, deadline) ? FIELDS_DELETE
                                                                                : FIELDS_EXPIRE,
                               .deadline = deadline,
                               .entry = entry};
}

void fields_edit(struct field_edit *edit, struct slice name)
{
    struct value *hash = entry_collection(edit->entry);
    if (edit->change == FIELDS_DELETE) {
        hash_remove(hash, name);
    } else if (edit->change == FIELDS_EXPIRE) {
        hash_set_deadline(hash, name, edit->deadline);
    } else {
        hash_clear_deadline(hash, name);
    }
    ARRAY_PUSH(&edit->changed, name);
}

void fields_finish_edit(struct call *call, struct field_edit *edit)
{
    static const struct {
        const char *command;
        const char *event;
        size_t words_before_names;
    } forms[] = {
        [FIELDS_DELETE] = {"HDEL", "hdel", 2},
        [FIELDS_EXPIRE] = {"HPEXPIREAT", "hexpire", 5},
        [FIELDS_PERSIST] = {"HPERSIST", "hpersist", 4},
    };
    if (edit->changed.count == 0) {
        return;
    }
    char text[NUMBER_TEXT_SIZE];
    effect_begin(call, forms[edit->change].words_before_names + edit->changed.count);
    effect_add(call, slice_of(forms[edit->change].command));
    effect_add(call, call->args[1]);
    if (edit->change == FIELDS_EXPIRE) {
        effect_add(call, format_int64(text, edit->deadline.ms));
    }
    if (edit->change != FIELDS_DELETE) {
        effect_add(call, SLICE("FIELDS"));
        effect_add(call, format_int64(text, (int64_t)edit->changed.count));
    }
    ARRAY_EACH(name, &edit->changed) {
        effect_add(call, *name);
    }
    collection_changed(call, edit->entry, call->args[1], forms[edit->change].event);
    ARRAY_FREE(&edit->changed);
}
