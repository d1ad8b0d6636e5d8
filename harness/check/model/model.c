#include "harness/check/model/model.h"

#include "base/number.h"

/* A test of something that is only partly known can go both ways. */
struct chances {
    bool yes;
    bool no;
};

static struct chances surely(bool truth)
{
    return (struct chances){truth, !truth};
}

static struct chances both(struct chances a, struct chances b)
{
    return (struct chances){a.yes && b.yes, a.no || b.no};
}

static struct chances holds_value(const struct state *state, struct slice value)
{
    int64_t number;
    switch (state->kind) {
    case VALUE_BYTES:
        return surely(slice_equal(state->bytes, value));
    case VALUE_NUMBER:
        return surely(parse_int64(value, &number) && number == state->number);
    case VALUE_UNSEEN:
        return surely(false);
    default:
        return (struct chances){true, true};
    }
}

static void assume_value(struct state *state, struct slice value)
{
    state->kind = VALUE_BYTES;
    state->bytes = value;
    state->number = 0;
}

static void assume_unseen(const struct model *model, struct state *state, size_t length)
{
    assume_value(state, (struct slice){NULL, model->vocabulary->lengths_matter ? length : 0});
    state->kind = VALUE_UNSEEN;
}

static void forget_value(struct state *state)
{
    assume_value(state, (struct slice){0});
    state->kind = VALUE_ANY;
}

/* Narrows a present state to what the reply showed. */
static bool match_sight(struct state *state, const struct access *access)
{
    const struct sight *saw = &access->saw;
    bool length_is_known = state->kind == VALUE_BYTES || state->kind == VALUE_UNSEEN;
    if (saw->presence == SAW_ABSENT ||
        (saw->presence == SAW_NO_STRING && state->kind != VALUE_ANY) ||
        (saw->has_length && length_is_known && saw->length != state->bytes.length)) {
        return false;
    }
    if (saw->value.data != NULL) {
        if (!holds_value(state, saw->value).yes) {
            return false;
        }
        assume_value(state, saw->value);
    }
    if (saw->deadline.kind != DEADLINE_UNSTATED) {
        struct range shown = deadline_resolve(&saw->deadline, access->wall);
        state->deadline.low = MAX(state->deadline.low, shown.low);
        state->deadline.high = MIN(state->deadline.high, shown.high);
    }
    return state->deadline.low <= state->deadline.high;
}

static struct chances is_before(struct range a, struct range b)
{
    return (struct chances){a.low < b.high, a.high >= b.low};
}

static struct chances test_deadline(struct range old, const struct access *access)
{
    struct chances has = {old.low != NO_DEADLINE, old.high == NO_DEADLINE};
    struct range new = deadline_resolve(&access->deadline, access->wall);
    struct chances result = surely(true);
    if (access->guards & IF_DEADLINE) {
        result = both(result, has);
    }
    if (access->guards & IF_NO_DEADLINE) {
        result = both(result, (struct chances){has.no, has.yes});
    }
    if (access->guards & IF_LATER) {
        result = both(result, is_before(old, new));
    }
    if (access->guards & IF_SOONER) {
        result = both(result, is_before(new, old));
    }
    /* Servers differ on whether an equal deadline is later or sooner. */
    result.yes |=
        (access->guards & (IF_LATER | IF_SOONER)) && old.low <= new.high &&new.low <= old.high;
    return result;
}

static struct chances test_guards(const struct state *view, const struct access *access)
{
    struct chances result =
        surely(!(access->guards & (view->may_be_present ? IF_ABSENT : IF_PRESENT)));
    if (result.yes && (access->guards & IF_EQUAL)) {
        result = holds_value(view, access->expected);
    }
    if (result.yes && (access->guards & DEADLINE_GUARDS)) {
        result = both(result, test_deadline(view->deadline, access));
    }
    result.no |= (access->guards & IF_OTHER) != 0;
    return result;
}

static void append(const struct model *model, struct state *state, struct slice tail)
{
    struct slice joined;
    if (state->kind == VALUE_BYTES &&
        vocabulary_find(model->vocabulary, state->bytes, tail, &joined)) {
        assume_value(state, joined);
    } else if (state->kind == VALUE_BYTES || state->kind == VALUE_UNSEEN) {
        assume_unseen(model, state, state->bytes.length + tail.length);
    } else {
        forget_value(state);
    }
}

static void add(struct state *state, int64_t amount)
{
    int64_t number = state->number;
    bool is_known = state->kind == VALUE_NUMBER ||
                    (state->kind == VALUE_BYTES && parse_int64(state->bytes, &number));
    if (!is_known && state->kind == VALUE_BYTES) {
        return; /* it replied with an error */
    }
    forget_value(state);
    if (is_known && !__builtin_add_overflow(number, amount, &number)) {
        state->kind = VALUE_NUMBER;
        state->number = number;
    }
}

static void change_value(const struct model *model, struct state *state,
                         const struct access *access)
{
    if (!state->may_be_present) {
        *state = (struct state){.may_be_present = true, .deadline = {NO_DEADLINE, NO_DEADLINE}};
        assume_value(state, access->change == CHANGE_ADD ? SLICE("0") : SLICE(""));
    }
    if (access->change == CHANGE_APPEND) {
        append(model, state, access->value);
    } else if (access->change == CHANGE_ADD) {
        add(state, access->amount);
    } else if (access->is_unseen) {
        assume_unseen(model, state, access->value.length);
    } else {
        assume_value(state, access->value);
    }
    state->writer = access;
}

static struct state apply(const struct model *model, struct state state,
                          const struct access *access)
{
    if (access->change == CHANGE_DELETE || access->change == CHANGE_ANYTHING) {
        state = access->change == CHANGE_DELETE ? state_absent() : state_unknown();
        state.writer = access;
        return state;
    }
    if (access->guards & IF_EQUAL) {
        assume_value(&state, access->expected);
    }
    if (access->change != CHANGE_NONE) {
        change_value(model, &state, access);
    }
    if (access->deadline.kind != DEADLINE_UNSTATED) {
        state.deadline = deadline_resolve(&access->deadline, access->wall);
        state.since = access->start;
        state.dater = access;
    }
    return state;
}

/* `view` is the cell as the command found it, and `untouched` is what stays if it does nothing. */
static size_t step_view(const struct model *model, const struct state *view,
                        const struct state *untouched, const struct access *access,
                        struct state *after)
{
    struct chances passes = test_guards(view, access);
    size_t count = 0;
    if (passes.yes && access->outcome != OUTCOME_REFUSED) {
        after[count++] = access_writes(access) ? apply(model, *view, access) : *untouched;
    }
    if (passes.no && access->outcome != OUTCOME_APPLIED) {
        after[count++] = *untouched;
    }
    return count;
}

static bool may_have_expired(const struct model *model, const struct state *state,
                             const struct access *access)
{
    if (model->expiry == EXPIRY_IGNORED || state->deadline.low == NO_DEADLINE) {
        return false;
    }
    return access->wall.high >= state->deadline.low ||
           (model->unsteady_clock != NULL &&
            clock_range(model->unsteady_clock, MIN(state->since, access->start), access->end)
                    .high >= state->deadline.low);
}

static bool may_be_lost(const struct model *model, const struct state *state)
{
    return model->loss == LOSES_ANYTHING ||
           (model->loss == LOSES_VOLATILE && state->deadline.low != NO_DEADLINE) ||
           (model->hashes_may_empty && state->kind == VALUE_ANY);
}

static size_t step_present(const struct model *model, const struct state *before,
                           const struct access *access, struct state *after)
{
    struct state view = *before;
    view.may_be_absent = false;
    bool may_be_alive = model->expiry == EXPIRY_IGNORED || access->wall.low <= view.deadline.high;
    return may_be_alive && match_sight(&view, access)
               ? step_view(model, &view, &view, access, after)
               : 0;
}

static size_t step_absent(const struct model *model, const struct state *before,
                          const struct access *access, struct state *after)
{
    struct state view = state_absent();
    if (!before->may_be_present) {
        return step_view(model, &view, before, access, after);
    }
    bool is_lost = may_be_lost(model, before);
    if (!before->may_be_absent && !is_lost && !may_have_expired(model, before, access)) {
        return 0;
    }
    view.writer = access;
    bool stays_gone = model->expiry != EXPIRY_HIDES && !is_lost;
    return step_view(model, &view, stays_gone ? &view : before, access, after);
}

size_t model_step(const struct model *model, const struct state *before,
                  const struct access *access, struct state *after)
{
    size_t count = before->may_be_present ? step_present(model, before, access, after) : 0;
    if (access->saw.presence != SAW_PRESENT) {
        count += step_absent(model, before, access, after + count);
    }
    return count;
}

bool model_advance(const struct model *model, struct state *state, const struct access *access)
{
    struct state after[MODEL_MOST_RESULTS];
    size_t count = model_step(model, state, access, after);
    for (size_t i = 1; i < count; i++) {
        state_join(&after[0], &after[i]);
    }
    if (count > 0) {
        *state = after[0];
    }
    return count > 0;
}

bool model_allows(const struct model *model, const struct state *state, const struct access *access)
{
    struct state after[MODEL_MOST_RESULTS];
    return model_step(model, state, access, after) > 0;
}

bool model_finds_late(const struct model *model, const struct state *state,
                      const struct access *access)
{
    struct model lenient = *model;
    lenient.expiry = EXPIRY_IGNORED;
    /* A server that serves a dead key reports a TTL of 0 for it, whatever the deadline was. */
    struct access plain = *access;
    plain.saw.deadline.kind = DEADLINE_UNSTATED;
    return state_has_deadline(state) && access->wall.low > state->deadline.high &&
           !model_allows(model, state, access) && model_allows(&lenient, state, &plain);
}

bool model_finds_missing(const struct model *model, const struct access *access)
{
    struct state absent = state_absent();
    return model_allows(model, &absent, access);
}
