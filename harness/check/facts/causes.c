#include "harness/check/facts/causes.h"

#include "harness/check/facts/migrations.h"

/* A replica on a sound link is never this far behind, and one that was cut off is back within the
 * second: a dead link can take repl-timeout to be noticed, and then a full sync follows. */
#define LONGEST_LAG_US INT64_C(30000000)
#define LONGEST_RECOVERY_US INT64_C(120000000)

/* One node's clock at one time. */
struct reading_of_clock {
    int node;
    int64_t time;
};

static int64_t error_of(const struct facts *facts, struct reading_of_clock reading)
{
    return reading.node == NO_NODE
               ? 0
               : clock_offset_at(&facts->nodes[reading.node].clock, reading.time) -
                     clock_offset_at(&facts->true_clock, reading.time);
}

/* A stream carries every deadline as a Unix time. Most began as a TTL on the primary. */
static struct reading_of_clock counted_from(const struct facts *facts,
                                            const struct model_deadline *deadline)
{
    const struct unit *origin = deadline->origin;
    if (origin != NULL && deadline->is_relative) {
        return (struct reading_of_clock){origin->node, origin->start};
    }
    if (origin == NULL || origin->link == NO_LINK) {
        return (struct reading_of_clock){NO_NODE, 0};
    }
    const struct history_link *link = &facts->history->links.items[origin->link];
    int64_t time = link->commands.items[origin->first].seen;
    int root = tenures_root(&facts->tenures, link->primary, time);
    return (struct reading_of_clock){root == NO_TENURE ? NO_NODE : facts->tenures.items[root].node,
                                     time};
}

int64_t deadline_shift_us(const struct facts *facts, const struct model_deadline *deadline)
{
    return error_of(facts, counted_from(facts, deadline));
}

/* Only the difference between the two readings counts. The one that adds more to it is blamed. */
static size_t blame(const struct facts *facts, struct reading_of_clock judged,
                    const struct model_deadline *deadline, bool is_late)
{
    struct reading_of_clock counted = counted_from(facts, deadline);
    int64_t ahead = error_of(facts, judged);
    int64_t shift = error_of(facts, counted);
    struct range seen = clock_range(&facts->true_clock, judged.time, judged.time);
    int64_t gain_ms = (ahead - shift) / 1000;
    bool is_enough = is_late ? seen.low + gain_ms - 1 <= deadline->ms.high
                             : seen.high + gain_ms + 1 >= deadline->ms.low;
    if (ahead == shift || !is_enough) {
        return NO_EVENT;
    }
    bool judge_did_more = is_late ? ahead <= -shift : ahead >= -shift;
    struct reading_of_clock blamed = judge_did_more ? judged : counted;
    size_t event = clock_setting_at(&facts->nodes[blamed.node].clock, blamed.time);
    return event != NO_EVENT ? event : clock_setting_at(&facts->true_clock, blamed.time);
}

size_t cause_in_clocks(const struct facts *facts, const struct unit *unit,
                       const struct model_deadline *in_true_time, bool is_late)
{
    size_t cause =
        blame(facts, (struct reading_of_clock){unit->node, is_late ? unit->start : unit->end},
              in_true_time, is_late);
    /* A primary whose clock was ahead for a moment has reaped it for everyone. */
    int64_t since = counted_from(facts, in_true_time).time;
    ARRAY_EACH(tenure, &facts->tenures) {
        const struct node_facts *node = &facts->nodes[tenure->node];
        if (cause == NO_EVENT && !is_late && tenure_is_primary(tenure) &&
            node->family == facts->nodes[unit->node].family &&
            tenure_overlaps(tenure, tenure->node, since, unit->end)) {
            int64_t time = clock_fastest_between(&node->clock, MAX(since, tenure->from),
                                                 MIN(unit->end, tenure->until));
            cause =
                blame(facts, (struct reading_of_clock){tenure->node, time}, in_true_time, false);
        }
    }
    return cause;
}

size_t cause_in_roles(const struct facts *facts, int written, int read, int64_t time)
{
    if (written == NO_TENURE || read == NO_TENURE || written == read) {
        return NO_EVENT;
    }
    const struct tenure *a = &facts->tenures.items[written];
    const struct tenure *b = &facts->tenures.items[read];
    if (facts->is_cluster && facts_are_in_two_shards(facts, a->node, b->node)) {
        return migrations_cause_of_loss(facts, a, b, time);
    }
    return (b->from > a->from ? b : a)->cause;
}

struct lag cause_of_lag(const struct facts *facts, int node, int64_t since, int64_t time)
{
    struct hindrance hindrance = facts_hindrance(facts, node, since, time);
    int64_t hindered_until = hindrance.until;
    for (size_t hops = 0; hops < facts->history->nodes.count && node >= 0; hops++) {
        int tenure = tenures_latest(&facts->tenures, node, time);
        if (tenure == NO_TENURE) {
            break;
        }
        hindered_until = MAX(hindered_until, facts->tenures.items[tenure].from);
        node = facts->tenures.items[tenure].upstream;
    }
    int64_t unhindered = time - hindrance.slowness_us;
    bool is_explained = hindrance.until != INT64_MIN || since >= unhindered;
    return (struct lag){
        .cause = is_explained ? hindrance.cause : NO_EVENT,
        .is_too_long = since < unhindered - LONGEST_LAG_US &&
                       hindered_until < unhindered - LONGEST_RECOVERY_US,
    };
}
