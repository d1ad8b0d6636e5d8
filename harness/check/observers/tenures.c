/* Searches each primary's tenure for an order of its operations, and links tenures up. */
#include "harness/check/checkers.h"
#include "harness/check/model/search.h"
#include "harness/check/observers/surprise.h"

struct inquiry {
    struct court *court;
    const struct cell *cell;
    struct schedule schedule;
    struct search search;
    struct model model;
};

/* From `first` to `last`, which are consecutive spells of one node. */
static size_t fill_schedule(struct inquiry *inquiry, const struct spell *first,
                            const struct spell *last)
{
    const struct spell *spells = inquiry->court->facts.spells.items;
    size_t observations = 0;
    inquiry->schedule.items.count = 0;
    ARRAY_EACH(access, &inquiry->cell->clients) {
        bool is_sure =
            access->certain && access->spell >= first - spells && access->spell <= last - spells;
        bool may_write =
            access_writes(access) && access->start <= last->until &&
            (access->node == NO_NODE || (access->node == last->node && access->end >= first->from));
        if (is_sure || may_write) {
            ARRAY_PUSH(&inquiry->schedule.items,
                       (struct item){.access = access, .is_optional = !is_sure});
            observations += is_sure && access_observes(access);
        }
    }
    return observations;
}

static enum search_result search_from(struct inquiry *inquiry, const struct state_set *initial)
{
    inquiry->search = (struct search){.model = &inquiry->model,
                                      .schedule = &inquiry->schedule,
                                      .initial = initial,
                                      .max_steps = inquiry->court->options.max_steps,
                                      .max_memory = inquiry->court->options.max_memory};
    return search_run(&inquiry->search);
}

static struct surprise surprise_of(const struct inquiry *inquiry, enum viewpoint viewpoint)
{
    struct surprise surprise = {
        .viewpoint = viewpoint, .cell = inquiry->cell, .access = inquiry->search.culprit};
    surprise_classify(&surprise, &inquiry->model, &inquiry->search.possible);
    return surprise;
}

/* A replica takes writes from the stream until its promotion has taken effect. */
static bool starts_empty(const struct inquiry *inquiry, const struct spell *tenure)
{
    const struct spell *spells = inquiry->court->facts.spells.items;
    return tenure->previous == NO_SPELL ||
           MAX(tenure->from, spells[tenure->previous].until) < inquiry->cell->first_write;
}

/* Returns whether an order was found. */
static bool judge_alone(struct inquiry *inquiry, const struct spell *tenure)
{
    struct state_set initial;
    state_set_only(&initial, starts_empty(inquiry, tenure) ? state_absent() : state_unknown());
    enum search_result result = search_from(inquiry, &initial);
    if (result == SEARCH_IMPOSSIBLE) {
        struct surprise surprise = surprise_of(inquiry, ON_PRIMARY);
        court_hear(inquiry->court, &surprise);
    } else if (result != SEARCH_FOUND) {
        linearizability_give_up(inquiry->court, inquiry->cell, tenure->node,
                                result == SEARCH_OUT_OF_MEMORY);
    }
    return result == SEARCH_FOUND;
}

/* A tenure that began by promotion may have had no files yet that its writes could go to. */
static bool has_lost_nothing(const struct court *court, const struct spell *tenure)
{
    const struct history_event *events = court->history->events.items;
    const struct node_facts *node = &court->facts.nodes[tenure->node];
    if (tenure->previous == NO_SPELL || events[tenure->cause].kind != EVENT_START) {
        return false;
    }
    const struct spell *before = &court->facts.spells.items[tenure->previous];
    enum event_kind ending = events[before->ending].kind;
    bool had_files = before->cause == NO_EVENT || events[before->cause].kind == EVENT_START;
    return spell_is_primary(before) &&
           ((ending == EVENT_STOP && node->survives_shutdown) ||
            (ending == EVENT_KILL && had_files && node->survives_kill) ||
            (ending == EVENT_POWER_LOSS && had_files && node->survives_power_loss));
}

static void judge_inheritance(struct inquiry *inquiry, const struct spell *tenure,
                              const struct replay *replay)
{
    struct court *court = inquiry->court;
    struct state_set initial;
    state_set_only(&initial, state_unknown());
    if (has_lost_nothing(court, tenure)) {
        const struct spell *first = tenure;
        while (has_lost_nothing(court, first)) {
            first--;
        }
        /* A key that was dropped on loading is gone with no DEL in the file. */
        inquiry->model.expiry = EXPIRY_HIDES;
        fill_schedule(inquiry, first, tenure);
        schedule_arrange(&inquiry->schedule);
    } else if (tenure->cause == NO_EVENT ||
               court->history->events.items[tenure->cause].kind != EVENT_PROMOTE ||
               !replay_inheritance(replay, tenure, &initial)) {
        return;
    }
    court_count_evidence(court, CHECK_LOST_WRITE, 1);
    if (search_from(inquiry, &initial) == SEARCH_IMPOSSIBLE &&
        inquiry->search.culprit->spell == tenure - court->facts.spells.items) {
        struct surprise surprise = surprise_of(inquiry, ACROSS_TENURES);
        court_hear(court, &surprise);
    }
}

void tenures_observe(struct court *court, const struct cell *cell, const struct replay *replay)
{
    struct inquiry inquiry = {.court = court, .cell = cell};
    ARRAY_EACH(tenure, &court->facts.spells) {
        if (!spell_is_primary(tenure) || fill_schedule(&inquiry, tenure, tenure) == 0) {
            continue;
        }
        court_count_evidence(court, CHECK_NOT_LINEARIZABLE, inquiry.schedule.items.count);
        inquiry.model = cell_model(cell, &court->facts, tenure->node, true);
        schedule_arrange(&inquiry.schedule);
        if (judge_alone(&inquiry, tenure)) {
            judge_inheritance(&inquiry, tenure, replay);
        }
    }
    schedule_free(&inquiry.schedule);
}
