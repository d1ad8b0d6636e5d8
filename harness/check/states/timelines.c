/* Searches the timelines in the order in which they began, as each may inherit from earlier ones.
 */
#include "harness/check/checks.h"
#include "harness/check/order/search.h"
#include "harness/check/states/follow.h"

enum task_kind {
    JUDGE_REPLICA,
    BEGIN_TENURE,
    BEGIN_LINK,
};

struct task_to_follow {
    int64_t time;
    enum task_kind kind;
    int index;
};

static int compare_tasks(const void *left, const void *right)
{
    const struct task_to_follow *a = left;
    const struct task_to_follow *b = right;
    if (a->time != b->time) {
        return COMPARE(a->time, b->time);
    }
    return a->kind != b->kind ? COMPARE(a->kind, b->kind) : COMPARE(a->index, b->index);
}

static bool is_all_inherited(const struct search_failure *failure, int key)
{
    const struct unit *unit = failure->unit;
    for (size_t place = 0; place < failure->candidates.ends.count; place++) {
        holding_array options = candidates_of(&failure->candidates, place);
        ARRAY_EACH(option, &options) {
            if (unit->keys[place] == key && !holding_is_inherited(option)) {
                return false;
            }
        }
    }
    return key != NO_KEY;
}

static void report_failure(struct checking *checking, int tenure, struct search_failure *failure)
{
    if (failure->trouble != SEARCH_NO_ORDER) {
        linearizability_give_up(checking, failure);
        return;
    }
    /* A script may have gained keys since. */
    while (failure->candidates.ends.count < failure->unit->key_count) {
        ARRAY_PUSH(&failure->candidates.all, holding_unknown());
        candidates_end_key(&failure->candidates);
    }
    for (size_t place = 0; place < failure->unit->key_count; place++) {
        holding_array options = candidates_of(&failure->candidates, place);
        ARRAY_EACH(option, &options) {
            holding_from_upstream(checking, &checking->tenures[tenure], failure->unit,
                                  failure->unit->keys[place], option);
        }
    }
    struct attempt attempt = {.checking = checking, .unit = failure->unit};
    struct surprise surprise = surprise_of(attempt, &failure->candidates);
    const struct tenure *own = &checking->facts.tenures.items[tenure];
    bool is_heir = tenure_is_primary(own) && own->previous != NO_TENURE;
    surprise.viewpoint =
        is_heir && is_all_inherited(failure, surprise.key) ? ACROSS_TENURES : ON_PRIMARY;
    failure->unit->is_impossible = true;
    surprise_report(checking, &surprise);
}

static void search_tenure(struct checking *checking, int tenure)
{
    search_failures failures = search_timeline(checking, &checking->tenures[tenure]);
    ARRAY_EACH(failure, &failures) {
        report_failure(checking, tenure, failure);
    }
    search_failures_free(&failures);
}

static void begin_tenure(struct checking *checking, int tenure)
{
    if (tenure_is_primary(&checking->facts.tenures.items[tenure])) {
        search_tenure(checking, tenure);
    } else {
        checking->tenures[tenure].is_finished = true;
    }
}

static void judge_replica(struct checking *checking, int tenure)
{
    replicas_judge(checking, tenure);
    if (checking->facts.nodes[checking->tenures[tenure].node].has_local_keys) {
        search_tenure(checking, tenure);
        checking->progress[tenure].knows_local_keys = true;
    }
}

/* A stream has no replies to contradict, so the search only records its versions. */
static void begin_link(struct checking *checking, int link)
{
    search_failures failures = search_timeline(checking, &checking->links[link]);
    search_failures_free(&failures);
}

/* A promotion hands on what arrives while it is under way, so the heir waits for those links. */
static int64_t beginning_of(const struct facts *facts, const struct tenure *tenure)
{
    int64_t time = tenure->from;
    for (size_t i = 0; i < facts->links.count && !tenure->starts_process; i++) {
        if (facts->links.items[i].tenure == tenure->previous) {
            time = MAX(time, facts->history->links.items[i].start + 1);
        }
    }
    return time;
}

void timelines_follow(struct checking *checking)
{
    const struct facts *facts = &checking->facts;
    ARRAY(struct task_to_follow) tasks = {0};
    ARRAY_RESERVE(&tasks, 1);
    checking->tenures = allocate_zeroed(facts->tenures.count + 1, sizeof *checking->tenures);
    checking->progress = allocate_zeroed(facts->tenures.count + 1, sizeof *checking->progress);
    checking->links = allocate_zeroed(facts->links.count + 1, sizeof *checking->links);
    for (int i = 0; i < (int)facts->tenures.count; i++) {
        const struct tenure *tenure = &facts->tenures.items[i];
        checking->tenures[i] =
            (struct timeline){.node = tenure->node, .tenure = i, .link = NO_LINK};
        ARRAY_PUSH(&tasks, (struct task_to_follow){beginning_of(facts, tenure), BEGIN_TENURE, i});
        if (!tenure_is_primary(tenure)) {
            ARRAY_PUSH(&tasks, (struct task_to_follow){tenure->surely_until, JUDGE_REPLICA, i});
        }
    }
    for (int i = 0; i < (int)facts->links.count; i++) {
        const struct history_link *link = &checking->history->links.items[i];
        checking->links[i] =
            (struct timeline){.node = link->replica, .tenure = NO_TENURE, .link = i};
        ARRAY_PUSH(&tasks, (struct task_to_follow){link->start, BEGIN_LINK, i});
    }
    qsort(tasks.items, tasks.count, sizeof *tasks.items, compare_tasks);
    static void (*const actions[])(struct checking *, int) = {
        [JUDGE_REPLICA] = judge_replica, [BEGIN_TENURE] = begin_tenure, [BEGIN_LINK] = begin_link};
    ARRAY_EACH(task, &tasks) {
        actions[task->kind](checking, task->index);
    }
    ARRAY_FREE(&tasks);
}

void timelines_free(struct checking *checking)
{
    const struct facts *facts = &checking->facts;
    for (size_t i = 0; i < facts->tenures.count; i++) {
        struct progress *progress = &checking->progress[i];
        for (size_t link = 0; progress->links != NULL && link < facts->links.count; link++) {
            ARRAY_FREE(&progress->links[link]);
        }
        free(progress->links);
        ARRAY_FREE(&progress->times);
        ARRAY_FREE(&progress->keys);
        timeline_free(&checking->tenures[i]);
    }
    for (size_t i = 0; i < facts->links.count; i++) {
        timeline_free(&checking->links[i]);
    }
    free(checking->tenures);
    free(checking->progress);
    free(checking->links);
    ARRAY_FREE(&checking->lost_scripts);
}
