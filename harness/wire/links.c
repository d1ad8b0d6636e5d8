#include "harness/wire/links.h"

#include "harness/wire/relay.h"

/* Beside the members, there are the clients and the unknown. */
static size_t party_count(const struct links *links)
{
    return links->members + 2;
}

static size_t index_of(const struct links *links, size_t party)
{
    return party == NODE_NONE ? links->members + 1 : MIN(party, links->members);
}

struct links *links_new(struct host *host, size_t members)
{
    struct links *links = NEW(struct links);
    *links = (struct links){.host = host, .members = members};
    links->faults = allocate_zeroed(party_count(links) * party_count(links), sizeof *links->faults);
    return links;
}

void links_free(struct links *links)
{
    if (links == NULL) {
        return;
    }
    LIST_EACH(relay, &links->relays, struct relay, link) {
        relay_close(relay, false);
    }
    free(links->faults);
    free(links);
}

struct link_faults *links_faults(const struct links *links, size_t from, size_t to)
{
    return &links->faults[index_of(links, from) * party_count(links) + index_of(links, to)];
}

static void wake_relays(struct links *links)
{
    LIST_EACH(relay, &links->relays, struct relay, link) {
        relay_wake(relay);
    }
}

static void reset_relays(struct links *links, size_t a, size_t b)
{
    LIST_EACH(relay, &links->relays, struct relay, link) {
        size_t caller = relay->ends[RELAY_CALLER].party;
        size_t callee = relay->ends[RELAY_CALLEE].party;
        if ((caller == a && callee == b) || (caller == b && callee == a)) {
            relay_close(relay, true);
        }
    }
}

void links_change(struct links *links, const struct link_change *change)
{
    struct link_faults *faults = links_faults(links, change->from, change->to);
    if (change->delay_us.given) {
        faults->delay_us = change->delay_us.value;
    }
    if (change->rate.given) {
        faults->rate = change->rate.value;
    }
    if (change->stall.given) {
        faults->is_stalled = change->stall.value != 0;
    }
    if (change->cut_after.given) {
        faults->cut_after = change->cut_after;
    }
    if (change->lose_reply.given) {
        faults->lose_reply = change->lose_reply.value;
    }
    if (change->reset) {
        reset_relays(links, change->from, change->to);
    }
    wake_relays(links);
}

void links_partition(struct links *links, size_t a, size_t b)
{
    links_faults(links, a, b)->is_stalled = true;
    links_faults(links, b, a)->is_stalled = true;
}

void links_heal(struct links *links, size_t a, size_t b)
{
    *links_faults(links, a, b) = (struct link_faults){0};
    *links_faults(links, b, a) = (struct link_faults){0};
    wake_relays(links);
}

void links_heal_all(struct links *links)
{
    memset(links->faults, 0, party_count(links) * party_count(links) * sizeof *links->faults);
    wake_relays(links);
}

bool links_are_stalled(const struct links *links, size_t a, size_t b)
{
    return links_faults(links, a, b)->is_stalled || links_faults(links, b, a)->is_stalled;
}

static bool is_faulty(const struct link_faults *faults)
{
    return faults->is_stalled || faults->delay_us > 0 || faults->rate > 0 ||
           faults->cut_after.given || faults->lose_reply > 0;
}

bool links_have_fault(const struct links *links, size_t a, size_t b)
{
    return is_faulty(links_faults(links, a, b)) || is_faulty(links_faults(links, b, a));
}
