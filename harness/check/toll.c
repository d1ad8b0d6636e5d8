/* Counts the acknowledged writes that were lost, and the time for which none could be made. */
#include "base/bisect.h"
#include "harness/check/checks.h"
#include "harness/check/states/durability.h"

/* The last primary of a shard that was not demoted, whose data is the one that lasts. */
static int survivor_of(const struct facts *facts, int shard)
{
    const struct tenure *survivor = NULL;
    ARRAY_EACH(tenure, &facts->tenures) {
        bool was_demoted = tenure->ending != NO_EVENT &&
                           facts->history->events.items[tenure->ending].kind == EVENT_FOLLOW;
        if (tenure_is_primary(tenure) && !was_demoted &&
            facts->nodes[tenure->node].shard == shard &&
            (survivor == NULL || tenure->from > survivor->from)) {
            survivor = tenure;
        }
    }
    return survivor != NULL ? (int)(survivor - facts->tenures.items) : NO_TENURE;
}

static bool started_empty(struct checking *checking, const struct tenure *tenure)
{
    const struct facts *facts = &checking->facts;
    ARRAY_EACH(sample, &facts->nodes[tenure->node].samples) {
        if ((*sample)->start >= tenure->from) {
            return (*sample)->keys == 0 && (*sample)->expired_keys <= 0 &&
                   (*sample)->end <= tenure->until &&
                   saving_before(checking, tenure)->since == INT64_MIN;
        }
    }
    return false;
}

/* Some data: what a tenure had, without any write that began after `until`. */
struct source {
    int tenure;
    int64_t until;
};

/* The link that last gave a replica data, or NULL. */
static const struct history_link *last_link(const struct facts *facts, struct source replica)
{
    const struct history_link *last = NULL;
    for (size_t i = 0; i < facts->links.count; i++) {
        const struct history_link *link = &facts->history->links.items[i];
        bool has_data = link->acks.count > 0 || link->delivered_count > 0;
        if (facts->links.items[i].tenure == replica.tenure && link->start <= replica.until &&
            has_data) {
            last = last == NULL || link->start >= last->start ? link : last;
        }
    }
    return last;
}

static bool has_streams(const struct facts *facts, int primary)
{
    ARRAY_EACH(link, &facts->history->links) {
        if (facts->nodes[link->primary].shard == facts->nodes[primary].shard) {
            return true;
        }
    }
    return false;
}

static struct source origin_of(struct checking *checking, struct source source)
{
    const struct facts *facts = &checking->facts;
    const struct tenure *tenure = &facts->tenures.items[source.tenure];
    const struct history_link *link = last_link(facts, source);
    if (link != NULL) {
        /* A link that heals goes on delivering, to a node that no longer listens. */
        size_t count;
        BISECT(count, link->delivered_count,
               link->commands.items[count].delivered <= tenure->until);
        int64_t got = count > 0 ? link->commands.items[count - 1].seen : link->start;
        return (struct source){
            tenures_latest(&facts->tenures, link->primary, link->start),
            MIN(source.until, link->unrecorded_from != TIME_NEVER ? link->closed : got)};
    }
    if (!tenure_is_primary(tenure) && !has_streams(facts, tenure->node)) {
        int64_t until = MIN(source.until, tenure->until);
        return (struct source){tenures_latest(&facts->tenures, tenure->upstream, until), until};
    }
    bool is_empty =
        tenure->starts_process && tenure->previous != NO_TENURE && started_empty(checking, tenure);
    return (struct source){is_empty ? NO_TENURE : tenure->previous, source.until};
}

/* Gives each tenure of the shard the time after which none of its writes can have lasted. */
static void trace_survivor(struct checking *checking, int shard, int64_t *kept_until)
{
    const struct facts *facts = &checking->facts;
    struct source source = {survivor_of(facts, shard), TIME_NEVER};
    for (size_t i = 0; i < facts->tenures.count; i++) {
        if (facts->nodes[facts->tenures.items[i].node].shard == shard) {
            kept_until[i] = source.tenure == NO_TENURE ? TIME_NEVER : INT64_MIN;
        }
    }
    for (size_t hops = 0;
         source.tenure != NO_TENURE && hops <= facts->tenures.count + facts->links.count; hops++) {
        kept_until[source.tenure] = MAX(kept_until[source.tenure], source.until);
        source = origin_of(checking, source);
    }
}

static void count_writes(struct checking *checking, struct write_toll *toll)
{
    const struct facts *facts = &checking->facts;
    int64_t *kept_until = allocate_zeroed(facts->tenures.count + 1, sizeof *kept_until);
    for (int shard = 0; shard < (int)facts->history->nodes.count; shard++) {
        trace_survivor(checking, shard, kept_until);
    }
    ARRAY_EACH(each, &facts->units) {
        const struct unit *unit = *each;
        if (unit_surely_wrote(unit) && !unit->is_part && !unit->is_transfer &&
            unit->tenure != NO_TENURE) {
            toll->acknowledged++;
            toll->lost += unit->start > kept_until[unit->tenure];
        }
    }
    free(kept_until);
}

enum fate {
    FATE_TELLS_NOTHING,
    FATE_TAKEN,
    FATE_FAILED,
};

/* A command that blocks may go unanswered by design, and a redirection is no failure. */
static enum fate fate_of(const struct history_operation *operation)
{
    const struct model_command *command = model_command_find(operation->args, operation->count);
    const struct resp_value *reply = operation->reply;
    if (command == NULL ||
        (command->flags & (MODEL_WRITES | MODEL_BLOCKS | MODEL_SCRIPT)) != MODEL_WRITES) {
        return FATE_TELLS_NOTHING;
    }
    if (reply == NULL || reply->type != RESP_ERROR) {
        return operation->end == TIME_NEVER ? FATE_FAILED : FATE_TAKEN;
    }
    struct slice text = reply->text;
    return slice_is_among(slice_take_until(&text, ' '),
                          "readonly noreplicas clusterdown loading masterdown misconf oom busy")
               ? FATE_FAILED
               : FATE_TELLS_NOTHING;
}

typedef ARRAY(struct range) outage_array;

/* A write that cannot connect is not recorded, so the death of a primary counts as a failure. */
static void add_deaths(const struct facts *facts, outage_array *outages)
{
    ARRAY_EACH(tenure, &facts->tenures) {
        if (!tenure_is_primary(tenure) || tenure->until == TIME_NEVER ||
            tenure->until != tenure->process_until) {
            continue;
        }
        ARRAY_EACH(unit, &facts->units) {
            if ((*unit)->start > tenure->until && (*unit)->writes && (*unit)->is_certain &&
                facts->nodes[(*unit)->node].shard == facts->nodes[tenure->node].shard) {
                ARRAY_PUSH(outages, (struct range){tenure->until, (*unit)->start});
                break;
            }
        }
    }
}

/* Each runs from a failure to the next write that any client makes there, or to the last failure.
 */
static void find_outages(const struct facts *facts, outage_array *outages)
{
    struct range open[HISTORY_MAX_NODES] = {0};
    size_t failures[HISTORY_MAX_NODES] = {0};
    ARRAY_EACH(operation, &facts->history->operations) {
        int shard = facts->nodes[operation->node].shard;
        enum fate fate = fate_of(operation);
        if (fate == FATE_FAILED) {
            open[shard].low = failures[shard]++ == 0 ? operation->start : open[shard].low;
            open[shard].high = operation->start;
        } else if (fate == FATE_TAKEN && failures[shard] > 0) {
            ARRAY_PUSH(outages, (struct range){open[shard].low, operation->start});
            failures[shard] = 0;
        }
    }
    for (size_t shard = 0; shard < HISTORY_MAX_NODES; shard++) {
        if (failures[shard] > 0) {
            ARRAY_PUSH(outages, open[shard]);
        }
    }
}

static int compare_outages(const void *a, const void *b)
{
    return COMPARE(((const struct range *)a)->low, ((const struct range *)b)->low);
}

static int64_t time_unavailable(const struct facts *facts)
{
    outage_array outages = {0};
    ARRAY_RESERVE(&outages, 1);
    find_outages(facts, &outages);
    add_deaths(facts, &outages);
    qsort(outages.items, outages.count, sizeof *outages.items, compare_outages);
    int64_t total = 0;
    int64_t counted_until = INT64_MIN;
    ARRAY_EACH(outage, &outages) {
        total += MAX(outage->high - MAX(outage->low, counted_until), 0);
        counted_until = MAX(counted_until, outage->high);
    }
    ARRAY_FREE(&outages);
    return total;
}

struct write_toll toll_count(struct checking *checking)
{
    struct write_toll toll = {0};
    count_writes(checking, &toll);
    toll.unavailable_us = time_unavailable(&checking->facts);
    return toll;
}
