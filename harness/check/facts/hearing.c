#include "harness/check/facts/hearing.h"

#include "base/clock.h"

int64_t silence_noticed_within(const struct stalls *stalls, int node, int64_t seconds,
                               struct range during)
{
    return (seconds + ROUNDING_SECONDS) * SECOND + stalls_tick_us(stalls, node, during) +
           stalls_patience_us(stalls);
}

/* The end of a fault is only known to lie before a time, so some margin is left. */
static bool covers(const struct history *history, const struct history_event *fault,
                   struct range during)
{
    return fault->end < during.low && fault_end(history, fault) > during.high + SECOND;
}

/*
 * A history leaves out acknowledgements that repeat an offset, so only a fault or a closed link
 * shows that there were none. A fault on the link may also hand over an old one late.
 */
static bool may_be_heard(const struct stalls *stalls, const struct history_link *link,
                         struct range during)
{
    const struct history *history = stalls->facts->history;
    bool is_silent = link->closed < during.low;
    bool may_be_late = false;
    ARRAY_EACH(event, &history->events) {
        bool is_on_link = fault_is_on_link(event, link);
        if (is_on_link && event->kind == EVENT_PARTITION && covers(history, event, during)) {
            return false;
        }
        may_be_late |=
            is_on_link && event->start <= during.high && fault_end(history, event) >= during.low;
        is_silent |= event->kind == EVENT_PAUSE && event->node == link->replica &&
                     covers(history, event, during);
    }
    /* The primary counts a link from its own answer, which the proxy reads a little later. */
    return link->start - stalls_patience_us(stalls) <= during.high && (!is_silent || may_be_late);
}

int64_t links_maybe_heard(const struct stalls *stalls, int primary, struct range during,
                          int64_t alive_at, int64_t enough)
{
    int64_t count = 0;
    ARRAY_EACH(link, &stalls->facts->history->links) {
        count += count < enough && link->primary == primary &&
                 tenures_process_end(&stalls->facts->tenures, primary, link->start) >= alive_at &&
                 may_be_heard(stalls, link, during);
    }
    return count;
}

int64_t links_surely_heard(const struct stalls *stalls, int primary, struct range during)
{
    int64_t count = 0;
    for (size_t i = 0; i < stalls->facts->links.count; i++) {
        count += stalls->facts->history->links.items[i].primary == primary &&
                 link_is_sound(stalls, i, during);
    }
    return count;
}
