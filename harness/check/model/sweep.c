#include "harness/check/model/sweep.h"

enum {
    MODEL_STEP_COST = 8 /* in comparisons of two paths */
};

struct sweep {
    struct search *search;
    struct frontier_rules *rules;
    const struct item **open; /* by slot */
    size_t open_writes;
    uint64_t *reads;      /* the slots of open reads */
    uint64_t *absorbable; /* and of open writes that can follow any state */
    uint64_t *twins;      /* for each slot, those of equal writes that close sooner */
    struct frontier paths;
    /* While an access closes: the paths that still need it, now and after one more write, and all
     * that have needed it. */
    struct frontier waiting;
    struct frontier next;
    struct frontier tried;
    struct path *scratch;
};

static bool has(const uint64_t *set, size_t slot)
{
    return (set[slot / 64] >> (slot % 64)) & 1;
}

static void put(uint64_t *set, size_t slot, bool member)
{
    uint64_t bit = UINT64_C(1) << (slot % 64);
    set[slot / 64] = member ? set[slot / 64] | bit : set[slot / 64] & ~bit;
}

static size_t lowest_slot(size_t word, uint64_t bits)
{
    return word * 64 + (size_t)__builtin_ctzll(bits);
}

static void swap(struct frontier *a, struct frontier *b)
{
    struct frontier first = *a;
    *a = *b;
    *b = first;
}

static bool same_bytes(struct slice a, struct slice b)
{
    return (a.data == NULL) == (b.data == NULL) && slice_equal(a, b);
}

static bool are_twins(const struct access *a, const struct access *b)
{
    return a->change == b->change && a->guards == b->guards && a->outcome == b->outcome &&
           a->amount == b->amount && a->deadline.kind == b->deadline.kind &&
           a->saw.presence == b->saw.presence && a->saw.has_length == b->saw.has_length &&
           a->saw.length == b->saw.length && same_bytes(a->value, b->value) &&
           same_bytes(a->expected, b->expected) && same_bytes(a->saw.value, b->saw.value);
}

static uint64_t *twins_of(const struct sweep *sweep, size_t slot)
{
    return sweep->twins + slot * sweep->rules->words;
}

static void find_twins(struct sweep *sweep, const struct item *item)
{
    sweep->rules->steps += sweep->search->schedule->slots;
    for (size_t slot = 0; slot < sweep->search->schedule->slots; slot++) {
        const struct item *other = sweep->open[slot];
        bool twin = other != NULL && other != item && other->writes && item->writes &&
                    are_twins(item->access, other->access);
        put(twins_of(sweep, item->slot), slot, twin && other->rank <= item->rank);
        put(twins_of(sweep, slot), item->slot, twin && other->rank > item->rank);
    }
}

/* Of equal writes, taking the one that closes first loses nothing. */
static bool has_better_twin(const struct sweep *sweep, struct path *path, size_t slot)
{
    const uint64_t *rivals =
        has(path_must(path), slot) ? path_must(path) : path_may(path, sweep->rules);
    for (size_t word = 0; word < sweep->rules->words; word++) {
        if (twins_of(sweep, slot)[word] & rivals[word]) {
            return true;
        }
    }
    return false;
}

static bool allows(struct sweep *sweep, const struct path *path, const struct item *read)
{
    sweep->rules->steps += MODEL_STEP_COST;
    return model_allows(sweep->search->model, &path->state, read->access);
}

static bool deadlines_matter(const struct search *search)
{
    for (size_t i = 0; i < search->initial->count; i++) {
        if (state_has_deadline(&search->initial->states[i])) {
            return true;
        }
    }
    return !search->schedule->is_timeless;
}

static void open_item(struct sweep *sweep, const struct item *item)
{
    sweep->open[item->slot] = item;
    sweep->open_writes += item->writes;
    put(sweep->reads, item->slot, !item->writes);
    put(sweep->absorbable, item->slot, item->writes && !access_observes(item->access));
    if (!deadlines_matter(sweep->search)) {
        find_twins(sweep, item);
    }
    for (size_t i = 0; i < sweep->paths.count; i++) {
        struct path *path = frontier_at(&sweep->paths, i);
        put(path_may(path, sweep->rules), item->slot, item->writes);
        put(path_must(path), item->slot,
            item->writes ? !item->is_optional : !allows(sweep, path, item));
    }
}

/* Leaves in `scratch` the path after the write, which left `state`. */
static struct path *follow(struct sweep *sweep, const struct path *from, const struct item *write,
                           const struct state *state)
{
    struct path *path = memcpy(sweep->scratch, from, path_size(sweep->rules));
    uint64_t *must = path_must(path);
    bool absorbs = access_is_blind(write->access);
    path->state = *state;
    put(must, write->slot, false);
    put(path_may(path, sweep->rules), write->slot, false);
    for (size_t word = 0; word < sweep->rules->words; word++) {
        must[word] &= absorbs ? ~sweep->absorbable[word] : UINT64_MAX;
        for (uint64_t bits = must[word] & sweep->reads[word]; bits != 0; bits &= bits - 1) {
            size_t slot = lowest_slot(word, bits);
            put(must, slot, !allows(sweep, path, sweep->open[slot]));
        }
    }
    return path;
}

/* Files a path as done with the closing item, as able to go on towards it, or as both. */
static void file_path(struct sweep *sweep, struct path *path, const struct item *closing)
{
    bool must = has(path_must(path), closing->slot);
    bool may = has(path_may(path, sweep->rules), closing->slot);
    if ((must || may) && !frontier_covers(&sweep->tried, path)) {
        frontier_add(&sweep->next, path);
    }
    if (!must) {
        put(path_may(path, sweep->rules), closing->slot, false);
        frontier_add(&sweep->paths, path);
    }
}

static void try_write(struct sweep *sweep, const struct path *from, const struct item *write,
                      const struct item *closing)
{
    struct state after[MODEL_MOST_RESULTS];
    size_t count = model_step(sweep->search->model, &from->state, write->access, after);
    sweep->rules->steps += MODEL_STEP_COST;
    for (size_t i = 0; i < count; i++) {
        /* Where only whole values are read, a value that nobody reads can wait until it is due. */
        bool is_pointless = sweep->search->schedule->is_plain && write != closing &&
                            !deadlines_matter(sweep->search) && after[i].kind == VALUE_UNSEEN &&
                            closing->access->change != CHANGE_ANYTHING;
        if (!is_pointless) {
            file_path(sweep, follow(sweep, from, write, &after[i]), closing);
        }
    }
}

static void try_writes(struct sweep *sweep, struct path *from, const struct item *closing)
{
    for (size_t word = 0; word < sweep->rules->words; word++) {
        for (uint64_t bits = path_may(from, sweep->rules)[word]; bits != 0; bits &= bits - 1) {
            size_t slot = lowest_slot(word, bits);
            if (!has_better_twin(sweep, from, slot)) {
                try_write(sweep, from, sweep->open[slot], closing);
            }
        }
    }
}

static enum search_result check_budget(const struct sweep *sweep)
{
    size_t paths =
        sweep->paths.count + sweep->waiting.count + sweep->next.count + sweep->tried.count;
    if (paths * path_size(sweep->rules) > sweep->search->max_memory) {
        return SEARCH_OUT_OF_MEMORY;
    }
    return sweep->rules->steps > sweep->search->max_steps ? SEARCH_OUT_OF_STEPS : SEARCH_FOUND;
}

/* Extends each waiting path by one write. */
static enum search_result deepen(struct sweep *sweep, const struct item *closing)
{
    enum search_result result = SEARCH_FOUND;
    swap(&sweep->waiting, &sweep->next);
    sweep->next.count = 0;
    for (size_t i = 0; i < sweep->waiting.count; i++) {
        frontier_append(&sweep->tried, frontier_at(&sweep->waiting, i));
    }
    for (size_t i = 0; i < sweep->waiting.count && result == SEARCH_FOUND; i++) {
        try_writes(sweep, frontier_at(&sweep->waiting, i), closing);
        result = check_budget(sweep);
    }
    return result;
}

static void collect_states(const struct frontier *frontier, struct state_set *set)
{
    set->count = 0;
    for (size_t i = 0; i < frontier->count && set->count < STATE_SET_SIZE; i++) {
        state_set_add(set, &frontier_at(frontier, i)->state);
    }
}

static enum search_result close_item(struct sweep *sweep, const struct item *item)
{
    swap(&sweep->paths, &sweep->waiting);
    sweep->paths.count = sweep->next.count = sweep->tried.count = 0;
    for (size_t i = 0; i < sweep->waiting.count; i++) {
        struct path *path = frontier_at(&sweep->waiting, i);
        /* With no write about, it is sure which state the read saw, so it can narrow that. */
        if (item->is_alone && !has(path_must(path), item->slot)) {
            model_advance(sweep->search->model, &path->state, item->access);
        }
        file_path(sweep, path, item);
    }
    enum search_result result = check_budget(sweep);
    for (size_t depth = 0;
         depth <= sweep->open_writes && sweep->next.count > 0 && result == SEARCH_FOUND; depth++) {
        result = deepen(sweep, item);
    }
    sweep->open[item->slot] = NULL;
    sweep->open_writes -= item->writes;
    if (result != SEARCH_FOUND || sweep->paths.count > 0) {
        return result;
    }
    sweep->search->culprit = item->access;
    collect_states(&sweep->tried, &sweep->search->possible);
    return SEARCH_IMPOSSIBLE;
}

static enum search_result pass_points(struct sweep *sweep)
{
    struct search *search = sweep->search;
    for (size_t i = 0; i < search->initial->count; i++) {
        sweep->scratch->state = search->initial->states[i];
        frontier_add(&sweep->paths, sweep->scratch);
    }
    ARRAY_EACH(point, &search->schedule->points) {
        if (!point->closes) {
            open_item(sweep, point->item);
        }
        enum search_result result =
            point->closes ? close_item(sweep, point->item) : check_budget(sweep);
        if (result != SEARCH_FOUND) {
            return result;
        }
    }
    return SEARCH_FOUND;
}

enum search_result sweep_run(struct search *search, struct frontier_rules *rules)
{
    size_t slots = search->schedule->slots;
    if ((slots + 2) * rules->words * sizeof(uint64_t) > search->max_memory) {
        return SEARCH_OUT_OF_MEMORY;
    }
    uint64_t *sets = allocate_zeroed((slots + 2) * rules->words, sizeof(uint64_t));
    struct sweep sweep = {
        .search = search,
        .rules = rules,
        .open = allocate_zeroed(slots + 1, sizeof(*sweep.open)),
        .reads = sets,
        .absorbable = sets + rules->words,
        .twins = sets + 2 * rules->words,
        .paths.rules = rules,
        .waiting.rules = rules,
        .next.rules = rules,
        .tried.rules = rules,
        .scratch = allocate_zeroed(1, path_size(rules)),
    };
    enum search_result result = pass_points(&sweep);
    frontier_free(&sweep.paths);
    frontier_free(&sweep.waiting);
    frontier_free(&sweep.next);
    frontier_free(&sweep.tried);
    free(sweep.scratch);
    free(sweep.open);
    free(sets);
    return result;
}
