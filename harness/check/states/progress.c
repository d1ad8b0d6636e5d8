/* How far a replica had got, by what the history holds besides its ACKs and its replies. */
#include "harness/check/facts/waits.h"
#include "harness/check/states/follow.h"

void progress_note_write(struct progress *progress, int key, int64_t known, int64_t start)
{
    while (progress->keys.count <= (size_t)key) {
        ARRAY_PUSH(&progress->keys, (struct proof){TIME_NEVER, INT64_MIN});
    }
    if (start > progress->keys.items[key].position) {
        progress->keys.items[key] = (struct proof){known, start};
    }
}

static bool is_within(const struct facts *facts, int tenure, int64_t start, int64_t end)
{
    return tenures_find(&facts->tenures, facts->tenures.items[tenure].node, start, end) == tenure;
}

static void add_catching_up(const struct facts *facts, int tenure, struct progress *progress)
{
    ARRAY_EACH(event, &facts->history->events) {
        if (event->kind == EVENT_CAUGHT_UP && event->node == facts->tenures.items[tenure].node &&
            is_within(facts, tenure, event->start, event->end)) {
            proofs_add(&progress->times, (struct proof){event->end, event->start});
        }
    }
}

/* A replica at an offset has all that its upstream had when that was at the same one or below. */
static void add_samples(const struct facts *facts, int index, struct progress *progress)
{
    const struct tenure *tenure = &facts->tenures.items[index];
    const struct node_facts *upstream = &facts->nodes[tenure->upstream];
    size_t next = 0;
    ARRAY_EACH(each, &facts->nodes[tenure->node].samples) {
        const struct history_sample *sample = *each;
        if (!sample->link_up || sample->id[0] == '\0' ||
            !is_within(facts, index, sample->start, sample->end)) {
            continue;
        }
        for (; next < upstream->samples.count && upstream->samples.items[next]->end < sample->start;
             next++) {
            const struct history_sample *theirs = upstream->samples.items[next];
            if (strcmp(theirs->id, sample->id) != 0 || theirs->offset <= 0) {
                continue;
            }
            if (theirs->offset > sample->offset) {
                break;
            }
            proofs_add(&progress->times, (struct proof){sample->end, theirs->start});
        }
    }
}

static int64_t count_replicas(const struct facts *facts, int primary, int64_t start, int64_t end)
{
    int64_t count = 0;
    ARRAY_EACH(tenure, &facts->tenures) {
        count += (tenure->upstream == primary || tenure->upstream == tenure->node) &&
                 tenure_overlaps(tenure, tenure->node, start, end);
    }
    return count;
}

/* A WAIT says which replicas have a write only if it counts them all. */
static void add_waits(const struct facts *facts, int index, struct progress *progress)
{
    int upstream = facts->tenures.items[index].upstream;
    wait_array waits = waits_of(facts);
    ARRAY_EACH(wait, &waits) {
        const struct unit *write = wait->write;
        int64_t end = facts->history->operations.items[wait->operation].end;
        if (write->node == upstream && is_within(facts, index, write->start, end) &&
            wait->replicas >= count_replicas(facts, upstream, write->start, end)) {
            proofs_add(&progress->times, (struct proof){end, write->start});
            if (write->key_count == 1) {
                progress_note_write(progress, write->keys[0], end, write->start);
            }
        }
    }
    ARRAY_FREE(&waits);
}

static void add_link(const struct facts *facts, size_t index, proof_array *proofs)
{
    const struct history_link *link = &facts->history->links.items[index];
    int64_t proven = facts->links.items[index].proven;
    ARRAY_EACH(each, &facts->nodes[link->replica].samples) {
        const struct history_sample *sample = *each;
        if (sample->start > proven && sample->end < link->closed && sample->is_replica &&
            strcmp(sample->id, link->id) == 0) {
            proofs_add(proofs, (struct proof){sample->end, sample->offset});
        }
    }
    ARRAY_EACH(event, &facts->history->events) {
        if (event->kind == EVENT_CAUGHT_UP && event->node == link->replica &&
            event->end > link->start && event->end < link->closed) {
            proofs_add(proofs, (struct proof){event->end, event->offset});
        }
    }
}

void progress_gather(struct checking *checking, int tenure)
{
    const struct facts *facts = &checking->facts;
    struct progress *progress = &checking->progress[tenure];
    progress->links = allocate_zeroed(facts->links.count + 1, sizeof *progress->links);
    bool has_links = false;
    for (size_t i = 0; i < facts->links.count; i++) {
        if (facts->links.items[i].tenure == tenure) {
            add_link(facts, i, &progress->links[i]);
            has_links = true;
        }
    }
    if (!has_links && facts->tenures.items[tenure].upstream >= 0) {
        add_catching_up(facts, tenure, progress);
        add_samples(facts, tenure, progress);
        add_waits(facts, tenure, progress);
    }
}
