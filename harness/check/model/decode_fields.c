/* The commands on the fields of a hash. */
#include "base/number.h"
#include "harness/check/model/decode.h"

enum {
    /* Each field that is followed must be looked for in every HGETALL. */
    LARGEST_HGETALL = 256
};

/* Takes "FIELDS n" at `*next`, if the rest is n groups of `width` words. */
static bool take_fields(const struct decoding *decoding, size_t *next, size_t width)
{
    uint64_t count;
    *next += 2;
    return *next < decoding->count && slice_is(decoding->args[*next - 2], "fields") &&
           parse_uint64(decoding->args[*next - 1], &count) &&
           (decoding->count - *next) % width == 0 && (decoding->count - *next) / width == count;
}

static struct access *copy_to_field(struct decoding *decoding, const struct access *plan,
                                    struct slice field)
{
    struct access *access = decoding_field(decoding, field);
    access->guards = plan->guards;
    access->change = plan->change;
    access->deadline = plan->deadline;
    return access;
}

typedef bool field_learner(struct access *access, const struct resp_value *reply, int variant);

/* Applies `plan` to each field from `first` on. The reply has an item for each. */
static bool decode_each(struct decoding *decoding, size_t first, const struct access *plan,
                        field_learner *learn)
{
    bool good = reply_has_items(decoding->reply, decoding->count - first);
    for (size_t i = first; good && i < decoding->count; i++) {
        good = learn(copy_to_field(decoding, plan, decoding->args[i]),
                     reply_item(decoding->reply, i - first), decoding->variant);
    }
    return good;
}

static bool learn_field_value(struct access *access, const struct resp_value *reply, int variant)
{
    (void)variant;
    return learn_value(access, reply);
}

static bool learn_field_ttl(struct access *access, const struct resp_value *reply, int variant)
{
    return learn_ttl(access, reply, (enum time_form)variant);
}

/* -2 is a missing field, -1 and 0 a failed condition, 1 a changed deadline and 2 a deletion. */
static bool learn_field_code(struct access *access, const struct resp_value *reply, int variant)
{
    int64_t code;
    (void)variant;
    if (reply == NULL) {
        return true;
    }
    if (!reply_as_integer(reply, &code)) {
        return false;
    }
    access->saw.presence = code == -2 ? SAW_ABSENT : SAW_PRESENT;
    access->outcome = code > 0 ? OUTCOME_APPLIED : OUTCOME_REFUSED;
    access->change = code == 2 ? CHANGE_DELETE : CHANGE_NONE;
    return true;
}

/* The variant says whether the reply counts the new fields. */
bool decode_hset(struct decoding *decoding)
{
    for (size_t i = 2; i + 1 < decoding->count; i += 2) {
        plan_set(decoding_field(decoding, decoding->args[i]), decoding->args[i + 1]);
    }
    return !decoding->variant || learn_count(decoding, SAW_ABSENT);
}

bool decode_hsetnx(struct decoding *decoding)
{
    struct access *access = decoding_field(decoding, decoding->args[2]);
    plan_set(access, decoding->args[3]);
    access->guards = IF_ABSENT;
    return learn_outcome(access, decoding->reply);
}

static bool plan_hsetex_option(const struct decoding *decoding, size_t *next, struct access *plan)
{
    struct slice word = decoding->args[*next];
    if (slice_is(word, "fnx") || slice_is(word, "fxx")) {
        plan->guards |= slice_is(word, "fnx") ? IF_ABSENT : IF_PRESENT;
        *next += 1;
        return true;
    }
    return plan_expiry_option(decoding, next, plan);
}

bool decode_hsetex(struct decoding *decoding)
{
    struct access plan = {.change = CHANGE_SET, .deadline.kind = DEADLINE_NONE};
    size_t next = 2;
    bool good = true;
    while (good && next < decoding->count && !slice_is(decoding->args[next], "fields")) {
        good = plan_hsetex_option(decoding, &next, &plan);
    }
    good = good && take_fields(decoding, &next, 2);
    if (good && plan.guards != 0 && decoding->count - next > 2) {
        plan.guards |= IF_OTHER; /* all of the fields are set, or none */
    }
    for (; good && next < decoding->count; next += 2) {
        struct access *access = copy_to_field(decoding, &plan, decoding->args[next]);
        access->value = decoding->args[next + 1];
        good = plan.guards == 0 || learn_outcome(access, decoding->reply);
    }
    return good;
}

bool decode_hget(struct decoding *decoding)
{
    return learn_value(decoding_field(decoding, decoding->args[2]), decoding->reply);
}

bool decode_hmget(struct decoding *decoding)
{
    return decode_each(decoding, 2, &(struct access){0}, learn_field_value);
}

bool decode_hgetall(struct decoding *decoding)
{
    const struct resp_value *reply = decoding->reply;
    if (reply == NULL || reply->count > 2 * LARGEST_HGETALL) {
        return true;
    }
    bool good = resp_is_aggregate(reply->type);
    for (size_t i = 0; good && i + 1 < reply->count; i += 2) {
        good = learn_value(decoding_field(decoding, reply->items[i].text), &reply->items[i + 1]);
    }
    struct access *others = decoding_key(decoding, decoding->args[1]);
    others->scope = SCOPE_OTHER_FIELDS;
    others->saw.presence = SAW_ABSENT;
    return good;
}

bool decode_hgetex(struct decoding *decoding)
{
    struct access plan = {.guards = IF_PRESENT};
    size_t next = 2;
    return (slice_is(decoding->args[next], "fields") ||
            plan_expiry_option(decoding, &next, &plan)) &&
           take_fields(decoding, &next, 1) && decode_each(decoding, next, &plan, learn_field_value);
}

bool decode_hgetdel(struct decoding *decoding)
{
    struct access plan = {0};
    size_t next = 2;
    plan_delete(&plan);
    return take_fields(decoding, &next, 1) && decode_each(decoding, next, &plan, learn_field_value);
}

bool decode_hexists(struct decoding *decoding)
{
    decoding_field(decoding, decoding->args[2]);
    return learn_count(decoding, SAW_PRESENT);
}

bool decode_hdel(struct decoding *decoding)
{
    for (size_t i = 2; i < decoding->count; i++) {
        plan_delete(decoding_field(decoding, decoding->args[i]));
    }
    return learn_count(decoding, SAW_PRESENT);
}

bool decode_hincrby(struct decoding *decoding)
{
    int64_t amount;
    return parse_int64(decoding->args[3], &amount) &&
           plan_add(decoding, decoding_field(decoding, decoding->args[2]), amount);
}

bool decode_httl(struct decoding *decoding)
{
    size_t next = 2;
    return take_fields(decoding, &next, 1) &&
           decode_each(decoding, next, &(struct access){0}, learn_field_ttl);
}

bool decode_hexpire(struct decoding *decoding)
{
    struct access plan = {0};
    size_t next = plan_expiry_guard(&plan, decoding->args[3]) ? 4 : 3;
    return plan_expire(&plan, decoding->args[2], (enum time_form)decoding->variant) &&
           take_fields(decoding, &next, 1) && decode_each(decoding, next, &plan, learn_field_code);
}

bool decode_hpersist(struct decoding *decoding)
{
    struct access plan = {.guards = IF_PRESENT | IF_DEADLINE, .deadline.kind = DEADLINE_NONE};
    size_t next = 2;
    return take_fields(decoding, &next, 1) && decode_each(decoding, next, &plan, learn_field_code);
}
