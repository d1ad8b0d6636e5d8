/* The steps that break and mend links. */
#include "harness/run/steps/steps.h"
#include "harness/scenario/units.h"

static void record(struct run *run, enum event_kind kind, size_t node, size_t peer,
                   struct slice text)
{
    run_end_event(run, run_begin_event(run, kind, node, peer, text));
}

/* A lone node stands for all of its pairs. */
static void change_pairs(struct run *run, uint32_t nodes, enum event_kind kind,
                         void (*change)(struct links *links, size_t a, size_t b))
{
    for (size_t a = 0; a < scenario_member_count(run->stage.scenario); a++) {
        for (size_t b = a + 1; b < scenario_member_count(run->stage.scenario); b++) {
            if (((NODE_BIT(a) | NODE_BIT(b)) & nodes) == nodes) {
                record(run, kind, a, b, SLICE(""));
                change(run->links, a, b);
            }
        }
    }
    /* It is also cut off from a replica that has yet to say who it is. */
    if (__builtin_popcount(nodes) == 1) {
        change(run->links, (size_t)__builtin_ctz(nodes), NODE_NONE);
    }
}

/* With no nodes, the clients' links to all of them. */
static void change_clients(struct run *run, uint32_t nodes, enum event_kind kind,
                           void (*change)(struct links *links, size_t a, size_t b))
{
    for (size_t node = 0; node < scenario_member_count(run->stage.scenario); node++) {
        if (nodes == 0 || (nodes & NODE_BIT(node))) {
            record(run, kind, node, PARTY_CLIENTS, SLICE(""));
            change(run->links, node, PARTY_CLIENTS);
        }
    }
}

/* Of the lowest bit. */
static size_t party_of(uint64_t parties)
{
    return parties == CLIENTS_BIT ? PARTY_CLIENTS : (size_t)__builtin_ctzll(parties);
}

static void part_groups(struct run *run, struct groups groups)
{
    uint64_t earlier = 0;
    for (size_t i = 0; i < groups.count; earlier |= groups.items[i++]) {
        for (uint64_t these = earlier; these != 0; these &= these - 1) {
            for (uint64_t those = groups.items[i]; those != 0; those &= those - 1) {
                size_t a = MIN(party_of(these), party_of(those));
                size_t b = MAX(party_of(these), party_of(those));
                record(run, EVENT_PARTITION, a, b, SLICE(""));
                links_partition(run->links, a, b);
            }
        }
    }
}

/* A lone node is parted only from other servers, but is healed of everything. */
void step_partition(struct task *task)
{
    const struct step *step = &task->step;
    if (step->groups.count > 0) {
        part_groups(task->run, step->groups);
    } else {
        (step->has_clients ? change_clients : change_pairs)(task->run, step->nodes, EVENT_PARTITION,
                                                            links_partition);
    }
    buffer_append_text(&task->result, "nothing gets through");
    task_succeed(task);
}

void step_heal(struct task *task)
{
    uint32_t nodes = task->step.nodes;
    if (task->step.has_clients ||
        (__builtin_popcount(nodes) == 1 &&
         links_have_fault(task->run->links, (size_t)__builtin_ctz(nodes), PARTY_CLIENTS))) {
        change_clients(task->run, nodes, EVENT_HEAL, links_heal);
    }
    if (nodes == 0 && !task->step.has_clients) {
        record(task->run, EVENT_HEAL, NODE_NONE, NODE_NONE, SLICE(""));
        links_heal_all(task->run->links);
    } else if (!task->step.has_clients) {
        change_pairs(task->run, nodes, EVENT_HEAL, links_heal);
    }
    buffer_append_text(&task->result, "bytes flow again");
    task_succeed(task);
}

static void describe_part(struct buffer *out, const char *name, const struct measure *unit,
                          struct optional amount)
{
    if (amount.given) {
        buffer_printf(out, "%s%s ", out->length > 0 ? ", " : "", name);
        unit_append(unit, out, amount.value);
    }
}

static void describe_change(struct buffer *out, const struct link_change *link)
{
    if (link->stall.given) {
        buffer_append_text(out, link->stall.value != 0 ? "stall" : "no stall");
    }
    describe_part(out, "delay", &unit_duration, link->delay_us);
    describe_part(out, "rate", &unit_rate, link->rate);
    describe_part(out, "cut after", &unit_bytes, link->cut_after);
    describe_part(out, "replies to lose:", &unit_count, link->lose_reply);
}

static void record_fault(struct run *run, const struct link_change *link, struct slice text)
{
    const struct link_faults *faults = links_faults(run->links, link->from, link->to);
    size_t event = run_begin_event(run, EVENT_LINK, link->from, link->to, text);
    run->stage.history->events.items[event].link = (struct link_size){
        .delay_us = faults->delay_us,
        .rate = faults->rate,
        .stall = faults->is_stalled,
        .cut = faults->cut_after.given,
        .lose_reply = faults->lose_reply,
    };
    run_end_event(run, event);
}

void step_link(struct task *task)
{
    struct run *run = task->run;
    const struct link_change *link = &task->step.link;
    struct buffer change = {0};
    describe_change(&change, link);
    if (link->reset) {
        record(run, EVENT_RESET, link->from, link->to, SLICE(""));
    }
    links_change(run->links, link);
    if (change.length > 0 && links_have_fault(run->links, link->from, link->to)) {
        record_fault(run, link, buffer_slice(&change));
    } else if (change.length > 0) {
        record(run, EVENT_HEAL, link->from, link->to, buffer_slice(&change));
    }
    buffer_free(&change);
    task_succeed(task);
}
