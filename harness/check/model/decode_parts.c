/* The arguments and replies that many commands share. */
#include "base/number.h"
#include "harness/check/model/decode.h"

/* Amounts past this, some 35,000 years in milliseconds, are all alike. */
#define LARGEST_AMOUNT (INT64_C(1) << 50)

bool reply_as_integer(const struct resp_value *reply, int64_t *number)
{
    *number = reply->integer;
    return reply->type == RESP_INTEGER || reply->type == RESP_BOOLEAN ||
           (reply->type == RESP_BULK && parse_int64(reply->text, number));
}

bool reply_has_items(const struct resp_value *reply, size_t count)
{
    return reply == NULL || (resp_is_aggregate(reply->type) && reply->count == count);
}

const struct resp_value *reply_item(const struct resp_value *reply, size_t index)
{
    return reply != NULL ? &reply->items[index] : NULL;
}

bool learn_value(struct access *access, const struct resp_value *reply)
{
    if (reply == NULL) {
        return true;
    }
    if (reply->type == RESP_NULL) {
        access->saw.presence = SAW_ABSENT;
        return true;
    }
    access->saw.presence = SAW_PRESENT;
    access->saw.value = reply->text;
    return !resp_is_aggregate(reply->type) && reply->type != RESP_ERROR;
}

bool learn_outcome(struct access *access, const struct resp_value *reply)
{
    int64_t number;
    if (reply == NULL) {
        return true;
    }
    if (!reply_as_integer(reply, &number)) {
        return false;
    }
    access->outcome = number == 0 ? OUTCOME_REFUSED : OUTCOME_APPLIED;
    return true;
}

static bool is_in_seconds(enum time_form form)
{
    return form == TIME_SECONDS_LEFT || form == TIME_UNIX_SECONDS;
}

static struct deadline make_deadline(int64_t amount, enum time_form form, int64_t rounding_ms)
{
    int64_t unit = is_in_seconds(form) ? 1000 : 1;
    struct deadline deadline = {.kind = form <= TIME_MS_LEFT ? DEADLINE_AFTER : DEADLINE_AT};
    if (amount > LARGEST_AMOUNT / unit) {
        deadline.ms = (struct range){LARGEST_AMOUNT / 2, FAR_AWAY};
    } else if (amount < -LARGEST_AMOUNT / unit) {
        deadline.ms = (struct range){-FAR_AWAY, -LARGEST_AMOUNT / 2};
    } else {
        deadline.ms = (struct range){amount * unit - rounding_ms, amount * unit + rounding_ms};
    }
    return deadline;
}

bool learn_ttl(struct access *access, const struct resp_value *reply, enum time_form form)
{
    int64_t number;
    if (reply == NULL) {
        return true;
    }
    if (!reply_as_integer(reply, &number)) {
        return false;
    }
    access->saw.presence = number == -2 ? SAW_ABSENT : SAW_PRESENT;
    if (number == -1) {
        access->saw.deadline.kind = DEADLINE_NONE;
    } else if (number != -2) {
        /* Commands and servers differ in which way they round to seconds. */
        access->saw.deadline = make_deadline(number, form, is_in_seconds(form) ? 999 : 0);
    }
    return true;
}

bool learn_count(struct decoding *decoding, enum presence counted)
{
    int64_t number;
    if (decoding->reply == NULL) {
        return true;
    }
    if (!reply_as_integer(decoding->reply, &number)) {
        return false;
    }
    ARRAY_EACH(access, &decoding->accesses) {
        if (number == 0) {
            access->saw.presence = counted == SAW_PRESENT ? SAW_ABSENT : SAW_PRESENT;
        } else if ((size_t)number == decoding->accesses.count) {
            access->saw.presence = counted;
        }
    }
    return true;
}

void plan_set(struct access *access, struct slice value)
{
    access->change = CHANGE_SET;
    access->value = value;
    access->deadline.kind = DEADLINE_NONE;
}

void plan_delete(struct access *access)
{
    access->change = CHANGE_DELETE;
    access->guards |= IF_PRESENT;
}

bool plan_deadline(struct access *access, struct slice amount, enum time_form form)
{
    int64_t number;
    if (!parse_int64(amount, &number)) {
        return false;
    }
    access->deadline = make_deadline(number, form, 0);
    return true;
}

bool plan_expire(struct access *access, struct slice amount, enum time_form form)
{
    access->guards |= IF_PRESENT;
    if (!plan_deadline(access, amount, form)) {
        return false;
    }
    if (access->deadline.kind == DEADLINE_AFTER && access->deadline.ms.high <= 0) {
        access->change = CHANGE_DELETE;
    }
    return true;
}

static struct slice spell_number(struct decoding *decoding, int64_t number)
{
    char text[NUMBER_TEXT_SIZE];
    return arena_copy(decoding->arena, format_int64(text, number));
}

bool plan_add(struct decoding *decoding, struct access *access, int64_t amount)
{
    int64_t after;
    int64_t before;
    if (decoding->reply == NULL) {
        access->change = CHANGE_ADD;
        access->amount = amount;
        return true;
    }
    if (!reply_as_integer(decoding->reply, &after) ||
        __builtin_sub_overflow(after, amount, &before)) {
        return false;
    }
    access->saw.presence = before == 0 ? SAW_EITHER : SAW_PRESENT;
    access->saw.value = spell_number(decoding, before);
    access->change = CHANGE_SET;
    access->value = spell_number(decoding, after);
    return true;
}

bool plan_expiry_option(const struct decoding *decoding, size_t *next, struct access *access)
{
    static const char *const forms[] = {[TIME_SECONDS_LEFT] = "ex",
                                        [TIME_MS_LEFT] = "px",
                                        [TIME_UNIX_SECONDS] = "exat",
                                        [TIME_UNIX_MS] = "pxat"};
    struct slice word = decoding->args[(*next)++];
    for (enum time_form form = 0; form < COUNT_OF(forms); form++) {
        if (slice_is(word, forms[form])) {
            return *next < decoding->count &&
                   plan_deadline(access, decoding->args[(*next)++], form);
        }
    }
    access->deadline.kind = slice_is(word, "persist") ? DEADLINE_NONE : DEADLINE_UNSTATED;
    return slice_is(word, "persist") || slice_is(word, "keepttl");
}

bool plan_expiry_guard(struct access *access, struct slice word)
{
    static const struct {
        const char *word;
        enum guard guard;
    } guards[] = {{"nx", IF_NO_DEADLINE}, {"xx", IF_DEADLINE}, {"gt", IF_LATER}, {"lt", IF_SOONER}};
    for (size_t i = 0; i < COUNT_OF(guards); i++) {
        if (slice_is(word, guards[i].word)) {
            access->guards |= guards[i].guard;
            return true;
        }
    }
    return false;
}
