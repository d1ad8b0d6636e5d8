#include "harness/explore/edit.h"

#include "base/clock.h"
#include "harness/explore/situation.h"

#define IN_STEP(member) offsetof(struct step, member)

/* Numbers that make a plan simpler as they fall. They stay multiples of `unit`. */
static const struct {
    enum step_kind kind;
    size_t offset;
    int64_t unit;
} quantities[] = {
    {STEP_WORKLOAD, IN_STEP(workload.duration_us), SECOND},
    {STEP_WORKLOAD, IN_STEP(workload.clients), 1},
    {STEP_WORKLOAD, IN_STEP(workload.keys), 1},
    {STEP_SLEEP, IN_STEP(duration_us), 100 * MILLISECOND},
    {STEP_FILL, IN_STEP(fill.keys), 10},
};

static int64_t *quantity_in(struct step *step, size_t quantity)
{
    return (int64_t *)(void *)((char *)step + quantities[quantity].offset);
}

static void halve_quantity(struct scenario *plan, const struct edit *edit)
{
    int64_t *value = quantity_in(&plan->steps.items[edit->at], edit->detail);
    int64_t unit = quantities[edit->detail].unit;
    *value = MAX(*value / 2 / unit, 1) * unit;
}

static void drop_steps(struct scenario *plan, const struct edit *edit)
{
    for (size_t i = 0; i < edit->detail; i++) {
        ARRAY_REMOVE(&plan->steps, edit->at);
    }
}

/* Keeps the time that passes, and the load, as a failure often needs both. */
static void drop_faults(struct scenario *plan, const struct edit *edit)
{
    for (size_t at = edit->at + edit->detail; at-- > edit->at;) {
        enum step_kind kind = plan->steps.items[at].kind;
        if (kind != STEP_SLEEP && kind != STEP_WORKLOAD && kind != STEP_EXEC) {
            ARRAY_REMOVE(&plan->steps, at);
        }
    }
}

static void drop_setting(struct scenario *plan, const struct edit *edit)
{
    struct settings kept = {0};
    for (size_t i = 0; i < plan->config.count; i++) {
        if (i != edit->at) {
            scenario_set(plan, &kept, plan->config.items[i].name, plan->config.items[i].value);
        }
    }
    plan->config = kept;
}

/* False if it names the node that goes. */
static bool renumber(size_t *node, size_t gone)
{
    bool stays = *node != gone;
    *node -= *node > gone && *node != PARTY_CLIENTS;
    return stays;
}

static void renumber_groups(struct scenario *plan, struct groups *groups, size_t gone)
{
    uint64_t *kept = scenario_allocate(plan, groups->count + 1, sizeof *kept);
    uint64_t below = NODE_BIT(gone) - 1;
    size_t count = 0;
    for (size_t i = 0; i < groups->count; i++) {
        uint64_t members = groups->items[i] & ~CLIENTS_BIT;
        kept[count] =
            (members & below) | ((members >> 1) & ~below) | (groups->items[i] & CLIENTS_BIT);
        count += kept[count] != 0;
    }
    *groups = (struct groups){kept, count};
}

static bool renumber_step(struct scenario *plan, struct step *step, size_t gone)
{
    uint32_t below = NODE_BIT(gone) - 1;
    bool stays = !(step->nodes & NODE_BIT(gone));
    step->nodes = (step->nodes & below) | ((step->nodes >> 1) & ~below);
    switch (step->kind) {
    case STEP_LINK:
        return renumber(&step->link.from, gone) && renumber(&step->link.to, gone);
    case STEP_PARTITION:
        renumber_groups(plan, &step->groups, gone);
        return stays;
    case STEP_MOVE_SLOT:
        return renumber(&step->move.to, gone);
    case STEP_FILL:
        return renumber(&step->fill.at, gone);
    case STEP_FOLLOW:
        return renumber(&step->node, gone) && renumber(&step->upstream, gone);
    default:
        return stays && renumber(&step->node, gone);
    }
}

/* Never the first, which is the primary. Its replicas move to its upstream. */
static void drop_node(struct scenario *plan, const struct edit *edit)
{
    int64_t gone = (int64_t)edit->at;
    int64_t upstream = plan->nodes.items[gone].replicaof.value;
    ARRAY_REMOVE(&plan->nodes, edit->at);
    ARRAY_EACH(node, &plan->nodes) {
        int64_t followed = node->replicaof.value == gone ? upstream : node->replicaof.value;
        node->replicaof.value = followed - (followed > gone);
    }
    for (size_t at = plan->steps.count; at-- > 0;) {
        if (!renumber_step(plan, &plan->steps.items[at], edit->at)) {
            ARRAY_REMOVE(&plan->steps, at);
        }
    }
}

static void unchain_node(struct scenario *plan, const struct edit *edit)
{
    plan->nodes.items[edit->at].replicaof = GIVEN(0);
}

static void true_clock(struct scenario *plan, const struct edit *edit)
{
    plan->nodes.items[edit->at].clock = (struct clock_change){0};
}

/* To its first digit, or its first two. */
static int64_t rounded(int64_t number, size_t digits)
{
    int64_t unit = 1;
    while (number / unit >= (digits == 1 ? 10 : 100)) {
        unit *= 10;
    }
    return (number + unit / 2) / unit * unit;
}

static void round_sleep(struct scenario *plan, const struct edit *edit)
{
    int64_t *duration_us = &plan->steps.items[edit->at].duration_us;
    *duration_us = rounded(*duration_us, edit->detail);
}

static void use_plain_client(struct scenario *plan, const struct edit *edit)
{
    const char *client = plan->steps.items[edit->at].client;
    ARRAY_EACH(step, &plan->steps) {
        step->client =
            step->client != NULL && strcmp(step->client, client) == 0 ? NULL : step->client;
    }
}

static void demand_success(struct scenario *plan, const struct edit *edit)
{
    plan->steps.items[edit->at].may_fail = false;
}

static void send_as_array(struct scenario *plan, const struct edit *edit)
{
    plan->steps.items[edit->at].is_inline = false;
}

static bool mixes_sleeps_and_faults(const struct scenario *plan, size_t at, size_t count)
{
    size_t sleeps = 0;
    size_t workloads = 0;
    for (size_t i = at; i < at + count; i++) {
        sleeps += plan->steps.items[i].kind == STEP_SLEEP;
        workloads +=
            plan->steps.items[i].kind == STEP_WORKLOAD || plan->steps.items[i].kind == STEP_EXEC;
    }
    return sleeps > 0 && sleeps + workloads < count;
}

/* From the end, since what follows a failure cannot have caused it. */
static void add_step_edits(edit_list *edits, const struct scenario *plan, size_t count)
{
    for (size_t end = plan->steps.count; end > 0; end -= MIN(end, count)) {
        size_t length = MIN(end, count);
        ARRAY_PUSH(edits, (struct edit){drop_steps, end - length, length});
        if (mixes_sleeps_and_faults(plan, end - length, length)) {
            ARRAY_PUSH(edits, (struct edit){drop_faults, end - length, length});
        }
    }
}

static void add_node_edits(edit_list *edits, const struct scenario *plan)
{
    for (size_t at = plan->nodes.count; at-- > 0;) {
        const struct scenario_node *node = &plan->nodes.items[at];
        if (at > 0) {
            ARRAY_PUSH(edits, (struct edit){drop_node, at, 0});
        }
        if (node->replicaof.value > 0) {
            ARRAY_PUSH(edits, (struct edit){unchain_node, at, 0});
        }
        if (node->clock.offset_us.given || node->clock.drift_ppm.given) {
            ARRAY_PUSH(edits, (struct edit){true_clock, at, 0});
        }
    }
}

static void add_quantity_edits(edit_list *edits, const struct scenario *plan)
{
    for (size_t quantity = 0; quantity < COUNT_OF(quantities); quantity++) {
        for (size_t at = 0; at < plan->steps.count; at++) {
            struct step *step = &plan->steps.items[at];
            if (step->kind == quantities[quantity].kind &&
                *quantity_in(step, quantity) > quantities[quantity].unit) {
                ARRAY_PUSH(edits, (struct edit){halve_quantity, at, quantity});
            }
        }
    }
}

/* These leave a plan as long as it was, but easier to read. */
static void add_cosmetic_edits(edit_list *edits, const struct scenario *plan)
{
    for (size_t at = 0; at < plan->steps.count; at++) {
        const struct step *step = &plan->steps.items[at];
        for (size_t digits = 1; step->kind == STEP_SLEEP && digits <= 2; digits++) {
            if (rounded(step->duration_us, digits) != step->duration_us) {
                ARRAY_PUSH(edits, (struct edit){round_sleep, at, digits});
            }
        }
        if (step->client != NULL) {
            ARRAY_PUSH(edits, (struct edit){use_plain_client, at, 0});
        }
        if (step->is_inline) {
            ARRAY_PUSH(edits, (struct edit){send_as_array, at, 0});
        }
        if (step->kind == STEP_SEND && step->may_fail) {
            ARRAY_PUSH(edits, (struct edit){demand_success, at, 0});
        }
    }
}

edit_list edits_of(const struct scenario *plan)
{
    edit_list edits = {0};
    for (size_t count = plan->steps.count; count > 1; count = (count + 1) / 2) {
        add_step_edits(&edits, plan, count);
    }
    add_node_edits(&edits, plan);
    add_step_edits(&edits, plan, 1);
    for (size_t at = plan->config.count; at-- > 0;) {
        ARRAY_PUSH(&edits, (struct edit){drop_setting, at, 0});
    }
    add_quantity_edits(&edits, plan);
    add_cosmetic_edits(&edits, plan);
    return edits;
}

void edit_tidy(struct scenario *plan)
{
    struct situation situation = situation_at_start(plan);
    struct step *kept = plan->steps.items;
    ARRAY_EACH(step, &plan->steps) {
        if (step->kind == STEP_SLEEP && kept > plan->steps.items && kept[-1].kind == STEP_SLEEP) {
            kept[-1].duration_us += step->duration_us;
        } else if (situation_apply(&situation, step)) {
            *kept++ = *step;
        }
    }
    plan->steps.count = (size_t)(kept - plan->steps.items);
}

void edit_apply(struct scenario *plan, const struct edit *edit)
{
    edit->make(plan, edit);
    edit_tidy(plan);
}
