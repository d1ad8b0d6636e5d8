#include "harness/model/deadline.h"

/* Past this, some 35,000 years in milliseconds, amounts are all alike. */
#define LARGEST_AMOUNT (INT64_C(1) << 50)

enum {
    MS_PER_SECOND = 1000,
};

enum condition {
    IF_NONE = 1 << 0,
    IF_SOME = 1 << 1,
    IF_LATER = 1 << 2,
    IF_SOONER = 1 << 3,
};

static const struct settled_fate *find_settled(const struct execution *run,
                                               const struct model_deadline *deadline)
{
    const struct settled_fate *fate = run->attempt->fates;
    while (fate != NULL && !deadline_equal(&fate->deadline, deadline)) {
        fate = fate->next;
    }
    return fate;
}

enum model_fate deadline_fate(struct execution *run, const struct model_deadline *deadline)
{
    const struct model_world *world = run->attempt->world;
    if (deadline->ms.low == NO_DEADLINE || deadline->ms.low > world->due_by_ms ||
        run->attempt->request->is_replicated) {
        return FATE_ALIVE;
    }
    const struct settled_fate *settled = find_settled(run, deadline);
    if (settled != NULL) {
        return settled->is_due ? FATE_DUE : FATE_ALIVE;
    }
    enum model_fate fate = world->fate(world->context, deadline);
    return deadline->ms.high == NO_DEADLINE ? fate | FATE_ALIVE : fate;
}

static void remember(struct execution *run, struct settled_fate fate)
{
    fate.next = run->attempt->fates;
    run->attempt->fates = POOL_TAKE(run->scratch, struct settled_fate, 1);
    *run->attempt->fates = fate;
}

/* Two equal ranges are one moment only if they have one origin, or no width. */
void deadline_settle(struct execution *run, const struct model_deadline *deadline, bool is_due)
{
    if (deadline->ms.low == deadline->ms.high ||
        (deadline->origin != NULL && deadline->is_relative && deadline->ms.high < FAR_AWAY)) {
        remember(run, (struct settled_fate){.deadline = *deadline, .is_due = is_due});
    }
}

bool deadline_is_due(struct execution *run, const struct model_deadline *deadline)
{
    enum model_fate fate = deadline_fate(run, deadline);
    bool is_due = choose_whether(run, fate & FATE_DUE, fate & FATE_ALIVE);
    if (fate == FATE_EITHER) {
        deadline_settle(run, deadline, is_due);
    }
    return is_due;
}

static int64_t clamp(int64_t ms)
{
    return MAX(-FAR_AWAY, MIN(ms, FAR_AWAY));
}

static int64_t unit_of(unsigned form)
{
    return form & IN_SECONDS ? MS_PER_SECOND : 1;
}

/* The deadlines that an amount stands for, give or take `slack_ms`. */
static struct range place(const struct execution *run, int64_t amount, unsigned form,
                          int64_t slack_ms)
{
    const struct model_request *request = run->attempt->request;
    int64_t unit = unit_of(form);
    if (amount > LARGEST_AMOUNT / unit) {
        return (struct range){LARGEST_AMOUNT / 2, FAR_AWAY};
    }
    if (amount < -LARGEST_AMOUNT / unit) {
        return (struct range){-FAR_AWAY, -LARGEST_AMOUNT / 2};
    }
    if ((form & SINCE_EPOCH) && request->has_no_epoch) {
        return (struct range){-FAR_AWAY, FAR_AWAY};
    }
    struct range base = form & SINCE_EPOCH ? (struct range){0} : request->wall;
    return (struct range){clamp(clamp(base.low) + amount * unit - slack_ms),
                          clamp(clamp(base.high) + amount * unit + slack_ms)};
}

struct expiry expiry_at(struct execution *run, int64_t amount, unsigned form)
{
    const struct model_request *request = run->attempt->request;
    bool is_relative = !(form & SINCE_EPOCH);
    /* What overflows is refused by most servers, but Redis 6.2 lets it wrap around. */
    bool is_huge = amount > FAR_AWAY / unit_of(form) || amount < -FAR_AWAY / unit_of(form);
    if (choose_whether(run, is_huge && run->shown == NULL, true)) {
        stop_rejected(run, ERROR_BAD_TIME);
    }
    int64_t until_ms;
    if (request->is_strict &&
        (__builtin_mul_overflow(amount, unit_of(form), &until_ms) ||
         __builtin_add_overflow(until_ms, is_relative ? request->wall.low : 0, &until_ms))) {
        stop_with_error(run, ERROR_BAD_TIME);
    }
    struct range ms = is_huge ? (struct range){-FAR_AWAY, FAR_AWAY} : place(run, amount, form, 0);
    struct expiry expiry = {.kind = EXPIRY_AT, .deadline = {ms, request->origin, is_relative}};
    if (!request->is_replicated && !is_huge) {
        expiry.is_past = is_relative ? amount <= 0 : ms.high <= request->wall.low;
        expiry.may_be_past = is_relative ? amount <= 0 : ms.low <= request->wall.high;
    }
    if (is_relative && amount > 0 && !is_huge) {
        remember(run, (struct settled_fate){.deadline = expiry.deadline, .is_new = true});
    }
    return expiry;
}

struct expiry take_expiry(struct execution *run, unsigned form, int64_t least)
{
    int64_t amount = take_integer(run);
    if (amount < least) {
        stop_with_error(run, ERROR_BAD_TIME);
    }
    return expiry_at(run, amount, form);
}

/* A server may then read only the last amount. */
static bool is_given_again(const struct execution *run, const char *word)
{
    const struct model_call *call = run->call;
    for (size_t i = run->next + 1; i < call->count && !slice_is(call->args[i], "fields"); i++) {
        if (slice_is(call->args[i], word)) {
            return true;
        }
    }
    return false;
}

bool take_expiry_option(struct execution *run, struct expiry *expiry, int64_t least)
{
    static const char *const words[] = {[IN_MS] = "px",
                                        [IN_SECONDS] = "ex",
                                        [IN_MS | SINCE_EPOCH] = "pxat",
                                        [IN_SECONDS | SINCE_EPOCH] = "exat"};
    struct expiry taken = EXPIRY_NOT_STATED;
    for (unsigned form = 0; form < COUNT_OF(words) && taken.kind == EXPIRY_UNSTATED; form++) {
        if (take_word(run, words[form])) {
            if (is_given_again(run, words[form])) {
                stop_not_understood(run);
            }
            taken = take_expiry(run, form, least);
        }
    }
    if (taken.kind == EXPIRY_UNSTATED) {
        if (take_word(run, "keepttl")) {
            taken.kind = EXPIRY_KEEP;
        } else if (take_word(run, "persist")) {
            taken.kind = EXPIRY_PERSIST;
        } else {
            return false;
        }
    }
    if (expiry->kind != EXPIRY_UNSTATED) {
        stop_not_understood(run);
    }
    *expiry = taken;
    return true;
}

bool deadline_exists(struct execution *run, struct model_deadline *old)
{
    bool exists = choose_whether(run, old->ms.low != NO_DEADLINE, old->ms.high == NO_DEADLINE);
    if (exists) {
        old->ms.high = MIN(old->ms.high, FAR_AWAY);
    } else {
        *old = DEADLINE_NONE;
    }
    return exists;
}

unsigned take_expiry_conditions(struct execution *run)
{
    unsigned conditions = take_flags(run, "nx xx gt lt");
    if (((conditions & IF_NONE) && conditions != IF_NONE) ||
        ((conditions & IF_LATER) && (conditions & IF_SOONER))) {
        stop_rejected(run, "ERR these options are not compatible");
    }
    return conditions;
}

bool deadline_allows(struct execution *run, unsigned conditions, struct model_deadline *old,
                     const struct expiry *expiry)
{
    if (conditions == 0) {
        return true;
    }
    if (!deadline_exists(run, old)) {
        return !(conditions & (IF_SOME | IF_LATER));
    }
    /* Servers differ on whether an equal deadline is later or sooner. */
    struct range wanted = expiry->deadline.ms;
    int64_t least_gap = run->attempt->request->is_strict;
    if (conditions & IF_LATER) {
        return choose_whether(run, wanted.high - least_gap >= old->ms.low,
                              wanted.low <= old->ms.high);
    }
    if (conditions & IF_SOONER) {
        return choose_whether(run, wanted.low <= old->ms.high - least_gap,
                              wanted.high >= old->ms.low);
    }
    return conditions == IF_SOME;
}

/* Commands and servers differ in which way they round to seconds. */
static struct range showable(const struct execution *run, const struct model_deadline *deadline,
                             unsigned form)
{
    const struct model_request *request = run->attempt->request;
    struct range ms = deadline->ms;
    if (!(form & SINCE_EPOCH)) {
        const struct settled_fate *settled = find_settled(run, deadline);
        bool is_new = settled != NULL && settled->is_new && ms.high < FAR_AWAY;
        ms.low -= clamp(request->wall.high);
        ms.high -= clamp(is_new ? request->wall.high : request->wall.low);
    }
    if (ms.high >= FAR_AWAY / 2 || ((form & SINCE_EPOCH) && request->has_no_epoch)) {
        return (struct range){request->has_no_epoch ? 0 : MAX(ms.low, 0) / unit_of(form),
                              INT64_MAX};
    }
    int64_t unit = unit_of(form);
    struct range carry = {0, unit - 1};
    if (form & TO_NEAREST) {
        carry = (struct range){unit / 2, unit / 2};
    } else if (form & TO_NEXT) {
        carry.low = carry.high;
    }
    return (struct range){(MAX(ms.low, 0) + carry.low) / unit,
                          (MAX(ms.high, 0) + carry.high) / unit};
}

struct answer deadline_show(struct execution *run, struct model_deadline *old, unsigned form,
                            const struct resp_value *shown)
{
    int64_t number;
    bool is_shown = shown_integer(shown, &number);
    if (is_shown && old->ms.low != NO_DEADLINE && old->ms.high == NO_DEADLINE) {
        *old = number == -1 ? DEADLINE_NONE : *old;
        old->ms.high = number == -1 ? NO_DEADLINE : FAR_AWAY;
    }
    if (!deadline_exists(run, old)) {
        return answer_integer(-1);
    }
    if (is_shown && number >= 0 && run->attempt->request->ignores_ttl_replies) {
        return answer_integer(number);
    }
    number = choose_number(run, shown, showable(run, old, form));
    if (is_shown || run->is_in_script) {
        struct range implied = place(run, number, form, unit_of(form) - 1);
        /* No time left is also what a server shows for less than none. */
        int64_t low = number == 0 ? old->ms.low : MAX(old->ms.low, implied.low);
        int64_t high = MIN(old->ms.high, implied.high);
        old->ms = low <= high ? (struct range){low, high} : old->ms;
    }
    return answer_integer(number);
}

static const struct model_value *with_deadline(struct execution *run, const struct key *key,
                                               struct model_deadline deadline)
{
    struct model_value *value = value_copy(run, key_value(key));
    value->deadline = deadline;
    return value;
}

void key_narrow_deadline(struct execution *run, struct key *key, struct model_deadline deadline)
{
    if (!deadline_equal(&key_value(key)->deadline, &deadline)) {
        key_narrow(key, with_deadline(run, key, deadline));
    }
}

void key_expire(struct execution *run, struct key *key, const struct expiry *expiry)
{
    key_write(key, expiry->is_past ? NULL : with_deadline(run, key, expiry->deadline));
    key->is_settled = false;
}
