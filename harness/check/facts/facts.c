#include "harness/check/facts/facts.h"

static const char *setting_of(const struct history_node *node, const char *name, const char *usual)
{
    ARRAY_EACH(setting, &node->config) {
        usual = strcmp(setting->name, name) == 0 ? setting->value : usual;
    }
    return usual;
}

static void read_settings(struct node_facts *facts, const struct history_node *node)
{
    struct slice policy = slice_of(setting_of(node, "maxmemory-policy", "noeviction"));
    if (strcmp(setting_of(node, "maxmemory", "0"), "0") != 0 && !slice_is(policy, "noeviction")) {
        facts->loss = slice_starts_with(policy, "volatile") ? LOSES_VOLATILE : LOSES_ANYTHING;
    }
    facts->survives_kill = slice_is(slice_of(setting_of(node, "appendonly", "no")), "yes");
    facts->survives_power_loss =
        facts->survives_kill && slice_is(slice_of(setting_of(node, "appendfsync", "")), "always");
    facts->survives_shutdown = facts->survives_kill || setting_of(node, "save", "")[0] != '\0';
}

static void forget_durability(struct node_facts *facts)
{
    facts->survives_shutdown = facts->survives_kill = facts->survives_power_loss = false;
}

/* A setting that changes during the run is taken at its most lenient throughout. */
static void read_administration(struct node_facts *facts, const struct history_operation *operation)
{
    struct slice name = operation->args[0];
    facts->may_hide |= slice_is(name, "failover") ||
                       (operation->count > 1 && slice_is(operation->args[1], "pause"));
    for (size_t i = 1; i < operation->count && slice_is_among(name, "config shutdown"); i++) {
        if (slice_is_among(operation->args[i], "maxmemory maxmemory-policy")) {
            facts->loss = LOSES_ANYTHING;
        }
        if (slice_is_among(operation->args[i],
                           "appendonly appendfsync save dir dbfilename nosave force")) {
            forget_durability(facts);
        }
    }
}

static void gather_nodes(struct facts *facts)
{
    const struct history *history = facts->history;
    for (size_t node = 0; node < history->nodes.count; node++) {
        facts->nodes[node].clock = clock_of(history, (int)node);
        read_settings(&facts->nodes[node], &history->nodes.items[node]);
    }
    ARRAY_EACH(operation, &history->operations) {
        read_administration(&facts->nodes[operation->node], operation);
    }
    ARRAY_EACH(event, &history->events) {
        if (event->kind == EVENT_DISK_FAULT) {
            forget_durability(&facts->nodes[event->node]);
        }
    }
}

/* The proxy may pass on a PSYNC that its sender has given up on, so only an ACK proves a link. */
static struct link_facts gather_link(const struct facts *facts, const struct history_link *link)
{
    const struct history *history = facts->history;
    int spell = spells_find(&facts->spells, link->replica, link->start, link->start);
    struct link_facts result = {
        .from = TIME_NEVER, .until = link->unrecorded_from, .previous = NO_LINK};
    if (spell == NO_SPELL || spell_is_primary(&facts->spells.items[spell]) ||
        link->acks.count == 0) {
        return result;
    }
    const struct spell *during = &facts->spells.items[spell];
    result.from = link->acks.items[0].time;
    result.until = MIN(result.until, during->surely_until);
    result.is_last_of_spell = true;
    int64_t latest_before = during->from;
    ARRAY_EACH(other, &history->links) {
        if (other->replica != link->replica || other == link) {
            continue;
        }
        if (other->start >= link->start) {
            result.until = MIN(result.until, other->start);
            result.is_last_of_spell &= other->start > during->until;
        } else if (other->start > latest_before) {
            latest_before = other->start;
            bool goes_on = !link->full && other->acks.count > 0 && other->offset <= link->offset &&
                           other->unrecorded_from == TIME_NEVER;
            result.previous = goes_on ? (int)(other - history->links.items) : NO_LINK;
        }
    }
    return result;
}

void facts_gather(struct facts *facts, const struct history *history)
{
    *facts = (struct facts){.history = history,
                            .duration = history_duration(history),
                            .true_clock = clock_of(history, NO_NODE),
                            .spells = spells_of(history)};
    gather_nodes(facts);
    ARRAY_EACH(link, &history->links) {
        ARRAY_PUSH(&facts->links, gather_link(facts, link));
    }
    facts_decode_accesses(facts);
}

void facts_free(struct facts *facts)
{
    for (size_t node = 0; node < facts->history->nodes.count; node++) {
        clock_free(&facts->nodes[node].clock);
    }
    clock_free(&facts->true_clock);
    ARRAY_FREE(&facts->spells);
    ARRAY_FREE(&facts->links);
    ARRAY_FREE(&facts->accesses);
    arena_free(&facts->arena);
}

/* Times and offsets both grow from one ACK to the next. */
static size_t count_acks_below(const struct history_link *link, struct history_ack limit)
{
    size_t low = 0;
    for (size_t high = link->acks.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const struct history_ack *ack = &link->acks.items[middle];
        bool is_below = ack->time < limit.time && ack->offset < limit.offset;
        low = is_below ? middle + 1 : low;
        high = is_below ? high : middle;
    }
    return low;
}

int64_t link_acknowledged_by(const struct history_link *link, int64_t time)
{
    size_t count = count_acks_below(link, (struct history_ack){time, INT64_MAX});
    return count == 0 ? -1 : link->acks.items[count - 1].offset;
}

int64_t link_time_acknowledged(const struct history_link *link, int64_t offset)
{
    size_t count = count_acks_below(link, (struct history_ack){TIME_NEVER, offset});
    return count == link->acks.count ? TIME_NEVER : link->acks.items[count].time;
}
