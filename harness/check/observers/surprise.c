#include "harness/check/observers/surprise.h"

#include <inttypes.h>

#include "harness/history/describe.h"

static enum surprise_shape shape_against(const struct model *model, const struct state *state,
                                         const struct access *access)
{
    if (model_finds_late(model, state, access)) {
        return OUTLIVED;
    }
    if (!state->may_be_present) {
        return RETURNED;
    }
    return model_finds_missing(model, access) ? MISSING : DIFFERENT;
}

void surprise_classify(struct surprise *surprise, const struct model *model,
                       const struct state_set *possible)
{
    surprise->shape = DIFFERENT;
    surprise->expected = state_unknown();
    for (size_t i = 0; i < possible->count; i++) {
        enum surprise_shape shape = shape_against(model, &possible->states[i], surprise->access);
        /* It has returned only if it was gone by every account. */
        bool is_better =
            surprise->shape == RETURNED || (shape != RETURNED && shape < surprise->shape);
        if (i == 0 || is_better) {
            surprise->shape = shape;
            surprise->expected = possible->states[i];
        }
    }
}

struct finding surprise_finding(const struct surprise *surprise, enum verdict verdict, size_t cause)
{
    struct finding finding = finding_about(surprise->cell, verdict, surprise->access->node);
    finding.cause = cause;
    finding_cite(&finding, surprise->expected.writer);
    finding_cite(&finding, surprise->expected.dater);
    finding_cite(&finding, surprise->sighting);
    finding_cite(&finding, surprise->access);
    return finding;
}

const char *surprise_expectation(struct court *court, const struct surprise *surprise)
{
    const struct state *state = &surprise->expected;
    struct buffer text = {0};
    if (!state->may_be_present) {
        buffer_append_text(&text, "nothing");
    } else if (state->kind == VALUE_BYTES) {
        describe_bytes(&text, state->bytes);
    } else if (state->kind == VALUE_NUMBER) {
        buffer_printf(&text, "%" PRId64, state->number);
    } else if (state->writer != NULL && state->writer->change == CHANGE_SET) {
        describe_bytes(&text, state->writer->value);
    } else {
        buffer_append_text(&text, "another value");
    }
    if (state->writer != NULL) {
        buffer_append_text(&text, " since ");
        describe_time(&text, state->writer->start);
    }
    return court_keep(court, &text);
}

const char *surprise_reply(struct court *court, const struct surprise *surprise)
{
    const struct history_operation *operations = court->history->operations.items;
    const struct history_operation *asked = &operations[surprise->access->source];
    const struct resp_value *reply = operations[surprise->access->answer].reply;
    struct buffer text = {0};
    buffer_append_text(&text, reply != NULL ? "replied " : "accepted ");
    if (reply != NULL) {
        describe_reply(&text, reply);
        buffer_append_text(&text, " to ");
    }
    describe_command(&text, asked->args, asked->count);
    return court_keep(court, &text);
}

static const struct access *last_change(const struct state *state)
{
    const struct access *dater = state->dater;
    return dater != NULL && (state->writer == NULL || dater->start > state->writer->start)
               ? dater
               : state->writer;
}

bool surprise_was_redated(const struct surprise *surprise)
{
    const struct state *state = &surprise->expected;
    return state->writer != NULL && last_change(state) != state->writer;
}

static const struct spell *spell_of(const struct court *court, const struct access *access)
{
    return access == NULL || access->spell == NO_SPELL ? NULL
                                                       : &court->facts.spells.items[access->spell];
}

/* The tenure of the primary that a spell's data comes from, at that time. */
static const struct spell *root_of(const struct court *court, const struct spell *spell,
                                   int64_t time)
{
    const spell_array *spells = &court->facts.spells;
    for (size_t hops = 0; spell != NULL && hops < HISTORY_MAX_NODES; hops++) {
        if (spell_is_primary(spell)) {
            return spell;
        }
        int upstream = spells_find(spells, spell->upstream, time, time);
        spell = upstream == NO_SPELL ? NULL : &spells->items[upstream];
    }
    return NULL;
}

size_t surprise_change_of_primary(const struct court *court, const struct surprise *surprise)
{
    const struct access *access = surprise->access;
    const struct spell *written = spell_of(court, last_change(&surprise->expected));
    const struct spell *read = root_of(court, spell_of(court, access), access->end);
    if (written == NULL || read == NULL || written == read) {
        return NO_EVENT;
    }
    return (read->from > written->from ? read : written)->cause;
}

size_t surprise_hindrance(const struct court *court, const struct surprise *surprise)
{
    const struct access *change = last_change(&surprise->expected);
    const struct access *access = surprise->access;
    return change == NULL
               ? NO_EVENT
               : facts_find_hindrance(&court->facts, access->node, change->start, access->end);
}

/* A node goes by the deadline in Unix time, which the dater's clock has shifted if it was a TTL. */
static size_t blame_clock(const struct court *court, const struct surprise *surprise, int node,
                          int64_t time)
{
    const struct access *dater = surprise->expected.dater;
    const struct clock *clock = &court->facts.nodes[node].clock;
    const struct clock *dating = &court->facts.nodes[dater->node].clock;
    int64_t shift =
        dater->deadline.kind == DEADLINE_AFTER ? clock_offset_at(dating, dater->start) : 0;
    int64_t offset = clock_offset_at(clock, time);
    struct range reading =
        clock_range(&court->facts.true_clock, time + offset - shift, time + offset - shift);
    struct range deadline = surprise->expected.deadline;
    bool is_late = surprise->shape == OUTLIVED;
    if (is_late ? reading.low > deadline.high : reading.high < deadline.low) {
        return NO_EVENT;
    }
    return (is_late ? offset <= -shift : offset >= -shift) && offset != 0
               ? clock_setting_at(clock, time)
               : clock_setting_at(shift != 0 ? dating : clock, shift != 0 ? dater->start : time);
}

size_t surprise_wrong_clock(const struct court *court, const struct surprise *surprise)
{
    const struct access *access = surprise->access;
    const struct access *dater = surprise->expected.dater;
    if (dater == NULL || dater->node == NO_NODE || !state_has_deadline(&surprise->expected)) {
        return NO_EVENT;
    }
    size_t cause = blame_clock(court, surprise, access->node,
                               surprise->shape == OUTLIVED ? access->start : access->end);
    /* A primary whose clock was ahead for a moment has reaped it for everyone. */
    ARRAY_EACH(spell, &court->facts.spells) {
        if (cause == NO_EVENT && surprise->shape == MISSING && spell_is_primary(spell) &&
            spell_overlaps(spell, spell->node, dater->start, access->end)) {
            int64_t time = clock_fastest_between(&court->facts.nodes[spell->node].clock,
                                                 MAX(dater->start, spell->from),
                                                 MIN(access->end, spell->until));
            cause = blame_clock(court, surprise, spell->node, time);
        }
    }
    return cause;
}
