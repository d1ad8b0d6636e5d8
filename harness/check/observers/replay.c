/* Replays each link's stream for one cell, and holds the replica's replies against it. */
#include "harness/check/observers/surprise.h"

/* What the cell holds from `offset` on, which the replica cannot have reached before `delivered`.
 */
struct version {
    struct state state;
    int64_t offset;
    int64_t delivered;
};

typedef ARRAY(struct version) version_array;

struct replay {
    struct court *court;
    const struct cell *cell;
    version_array *links; /* empty where nothing is known */
};

static size_t last_at_offset(const version_array *versions, int64_t offset)
{
    size_t low = 1;
    for (size_t high = versions->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        bool is_reached = versions->items[middle].offset <= offset;
        low = is_reached ? middle + 1 : low;
        high = is_reached ? high : middle;
    }
    return low - 1;
}

static struct state first_state(const struct replay *replay, size_t index)
{
    const struct history_link *link = &replay->court->history->links.items[index];
    int previous = replay->court->facts.links.items[index].previous;
    if (link->start < replay->cell->first_write) {
        return state_absent();
    }
    if (previous == NO_LINK || replay->links[previous].count == 0) {
        return state_unknown();
    }
    const version_array *earlier = &replay->links[previous];
    return earlier->items[last_at_offset(earlier, link->offset)].state;
}

static void apply(version_array *versions, const struct model *model, const struct access *access)
{
    struct version next = {ARRAY_LAST(versions)->state, access->offset, access->start};
    if (!model_advance(model, &next.state, access)) {
        next.state = state_unknown();
    }
    /* No reader sees the inside of a unit. */
    versions->count -= versions->count > 1 && ARRAY_LAST(versions)->offset == access->offset;
    ARRAY_PUSH(versions, next);
}

struct replay *replay_new(struct court *court, const struct cell *cell)
{
    struct replay *replay = NEW(struct replay);
    size_t count = court->facts.links.count;
    *replay = (struct replay){court, cell, allocate_zeroed(count + 1, sizeof(version_array))};
    const struct model model = {.vocabulary = &cell->vocabulary, .expiry = EXPIRY_IGNORED};
    size_t next = 0;
    for (size_t link = 0; link < count && !cell->is_unstreamed; link++) {
        if (court->facts.links.items[link].from == TIME_NEVER) {
            continue;
        }
        struct version first = {first_state(replay, link), INT64_MIN, INT64_MIN};
        ARRAY_PUSH(&replay->links[link], first);
        for (; next < cell->streams.count && cell->streams.items[next].link == (int)link; next++) {
            apply(&replay->links[link], &model, &cell->streams.items[next]);
        }
    }
    return replay;
}

void replay_free(struct replay *replay)
{
    for (size_t link = 0; link < replay->court->facts.links.count; link++) {
        ARRAY_FREE(&replay->links[link]);
    }
    free(replay->links);
    free(replay);
}

static size_t first_possible(const struct replay *replay, size_t link, int64_t time)
{
    const struct history_link *record = &replay->court->history->links.items[link];
    return last_at_offset(&replay->links[link], link_acknowledged_by(record, time));
}

static void gather(const version_array *versions, size_t first, int64_t time,
                   struct state_set *states)
{
    states->count = 0;
    for (size_t i = first;
         i == first || (i < versions->count && versions->items[i].delivered <= time); i++) {
        state_set_add(states, &versions->items[i].state);
    }
}

bool replay_inheritance(const struct replay *replay, const struct spell *tenure,
                        struct state_set *states)
{
    const struct court *court = replay->court;
    const struct history_event *promotion = &court->history->events.items[tenure->cause];
    for (size_t link = 0; link < court->facts.links.count; link++) {
        const struct link_facts *known = &court->facts.links.items[link];
        if (court->history->links.items[link].replica == tenure->node &&
            replay->links[link].count > 0 && known->from < promotion->start &&
            known->until == promotion->start && known->is_last_of_spell) {
            gather(&replay->links[link], first_possible(replay, link, promotion->start),
                   promotion->end, states);
            return true;
        }
    }
    return false;
}

/* A read proves that the replica had reached some version, for every read that starts after it. */
struct progress {
    size_t floor;
    size_t pending;
    int64_t pending_from;
};

static void judge_read(const struct replay *replay, size_t link, const struct access *read,
                       struct progress *progress)
{
    struct court *court = replay->court;
    const version_array *versions = &replay->links[link];
    struct model model = cell_model(replay->cell, &court->facts, read->node, false);
    if (read->start > progress->pending_from) {
        progress->floor = MAX(progress->floor, progress->pending);
    }
    size_t first = MAX(progress->floor, first_possible(replay, link, read->start));
    court_count_evidence(court, CHECK_STALE_READ, 1);
    for (size_t i = first;
         i == first || (i < versions->count && versions->items[i].delivered <= read->end); i++) {
        if (model_allows(&model, &versions->items[i].state, read)) {
            if (i > progress->pending) {
                *progress = (struct progress){progress->floor, i, read->end};
            }
            return;
        }
    }
    struct state_set possible;
    struct surprise surprise = {.viewpoint = ON_REPLICA, .cell = replay->cell, .access = read};
    gather(versions, first, read->end, &possible);
    surprise_classify(&surprise, &model, &possible);
    court_hear(court, &surprise);
}

void replay_observe_replicas(struct replay *replay)
{
    const struct court *court = replay->court;
    for (size_t link = 0; link < court->facts.links.count; link++) {
        const struct link_facts *known = &court->facts.links.items[link];
        int replica = court->history->links.items[link].replica;
        struct progress progress = {0};
        ARRAY_EACH(read, &replay->cell->clients) {
            if (replay->links[link].count > 0 && read->node == replica && read->certain &&
                read->start > known->from && read->end < known->until && !access_writes(read)) {
                judge_read(replay, link, read, &progress);
            }
        }
    }
}
