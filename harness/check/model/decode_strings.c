/* The commands on strings. */
#include "base/number.h"
#include "harness/check/model/decode.h"

static struct access *first_key(struct decoding *decoding)
{
    return decoding_key(decoding, decoding->args[1]);
}

bool decode_get(struct decoding *decoding)
{
    return learn_value(first_key(decoding), decoding->reply);
}

bool decode_mget(struct decoding *decoding)
{
    bool good = reply_has_items(decoding->reply, decoding->count - 1);
    for (size_t i = 1; good && i < decoding->count; i++) {
        struct access *access = decoding_key(decoding, decoding->args[i]);
        good = learn_value(access, reply_item(decoding->reply, i - 1));
        if (access->saw.presence == SAW_ABSENT) {
            access->saw.presence = SAW_NO_STRING;
        }
    }
    return good;
}

bool decode_getex(struct decoding *decoding)
{
    struct access *access = first_key(decoding);
    size_t next = 2;
    access->guards = IF_PRESENT;
    return (next == decoding->count || plan_expiry_option(decoding, &next, access)) &&
           next == decoding->count && learn_value(access, decoding->reply);
}

bool decode_getdel(struct decoding *decoding)
{
    struct access *access = first_key(decoding);
    plan_delete(access);
    return learn_value(access, decoding->reply);
}

bool decode_getset(struct decoding *decoding)
{
    struct access *access = first_key(decoding);
    plan_set(access, decoding->args[2]);
    return learn_value(access, decoding->reply);
}

/* The reply is the length after `added` more bytes. A missing key counts as empty. */
static bool learn_length(struct access *access, const struct resp_value *reply, size_t added)
{
    int64_t length;
    if (reply == NULL) {
        return true;
    }
    if (!reply_as_integer(reply, &length)) {
        return false;
    }
    access->saw.has_length = true;
    /* A reply that is too small wraps around to a length that nothing has. */
    access->saw.length = (size_t)length - added;
    access->saw.presence = access->saw.length == 0 ? SAW_EITHER : SAW_PRESENT;
    return true;
}

bool decode_strlen(struct decoding *decoding)
{
    return learn_length(first_key(decoding), decoding->reply, 0);
}

bool decode_append(struct decoding *decoding)
{
    struct access *access = first_key(decoding);
    access->change = CHANGE_APPEND;
    access->value = decoding->args[2];
    return learn_length(access, decoding->reply, access->value.length);
}

static void plan_if_equal(struct access *access, struct slice expected)
{
    access->guards |= IF_PRESENT | IF_EQUAL;
    access->expected = expected;
}

static bool plan_set_option(const struct decoding *decoding, size_t *next, struct access *access)
{
    struct slice word = decoding->args[*next];
    if (slice_is(word, "nx") || slice_is(word, "xx")) {
        access->guards |= slice_is(word, "nx") ? IF_ABSENT : IF_PRESENT;
        *next += 1;
        return true;
    }
    if (slice_is(word, "ifeq") && *next + 1 < decoding->count) {
        plan_if_equal(access, decoding->args[*next + 1]);
        *next += 2;
        return true;
    }
    return plan_expiry_option(decoding, next, access);
}

bool decode_set(struct decoding *decoding)
{
    struct access *access = first_key(decoding);
    bool replies_old_value = false;
    plan_set(access, decoding->args[2]);
    for (size_t next = 3; next < decoding->count;) {
        if (slice_is(decoding->args[next], "get")) {
            replies_old_value = true;
            next++;
        } else if (!plan_set_option(decoding, &next, access)) {
            return false;
        }
    }
    if (replies_old_value || decoding->reply == NULL) {
        return learn_value(access, decoding->reply);
    }
    bool applied = slice_is(decoding->reply->text, "ok");
    access->outcome = applied ? OUTCOME_APPLIED : OUTCOME_REFUSED;
    return applied || (decoding->reply->type == RESP_NULL && access->guards != 0);
}

bool decode_setnx(struct decoding *decoding)
{
    struct access *access = first_key(decoding);
    plan_set(access, decoding->args[2]);
    access->guards = IF_ABSENT;
    return learn_outcome(access, decoding->reply);
}

bool decode_setex(struct decoding *decoding)
{
    struct access *access = first_key(decoding);
    plan_set(access, decoding->args[3]);
    return plan_deadline(access, decoding->args[2], (enum time_form)decoding->variant);
}

bool decode_mset(struct decoding *decoding)
{
    for (size_t i = 1; i + 1 < decoding->count; i += 2) {
        plan_set(decoding_key(decoding, decoding->args[i]), decoding->args[i + 1]);
    }
    return true;
}

/* The variant is the sign. */
bool decode_incr(struct decoding *decoding)
{
    int64_t amount = 1;
    if (decoding->count > 2 && (!parse_int64(decoding->args[2], &amount) || amount == INT64_MIN)) {
        return false;
    }
    return plan_add(decoding, first_key(decoding), amount * decoding->variant);
}

bool decode_release(struct decoding *decoding, struct slice key, struct slice token)
{
    struct access *access = decoding_key(decoding, key);
    plan_delete(access);
    plan_if_equal(access, token);
    return learn_outcome(access, decoding->reply);
}

bool decode_extend(struct decoding *decoding, struct slice key, struct slice token, struct slice ms)
{
    struct access *access = decoding_key(decoding, key);
    plan_if_equal(access, token);
    return plan_expire(access, ms, TIME_MS_LEFT) && learn_outcome(access, decoding->reply);
}

bool decode_delex(struct decoding *decoding)
{
    if (decoding->count == 2) {
        return decode_del(decoding);
    }
    return decoding->count == 4 && slice_is(decoding->args[2], "ifeq") &&
           decode_release(decoding, decoding->args[1], decoding->args[3]);
}

bool decode_delifeq(struct decoding *decoding)
{
    return decode_release(decoding, decoding->args[1], decoding->args[2]);
}
