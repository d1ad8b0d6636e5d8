#include "harness/check/facts/cells.h"

typedef ARRAY(const struct access *) access_list;

struct sorter {
    const struct facts *facts;
    access_list keyed;
    access_list general; /* those on a whole database */
    access_list group;   /* both, for one key, in the order of `facts` */
    access_list subjects;
    ARRAY(struct access *) members;
    struct cell cell;
    bool has_one_database;
};

static int compare_keys(const void *left, const void *right)
{
    const struct access *a = *(const struct access *const *)left;
    const struct access *b = *(const struct access *const *)right;
    int order = slice_compare(a->key, b->key);
    return order != 0 ? order : COMPARE(a, b);
}

static int compare_subjects(const void *left, const void *right)
{
    const struct access *a = *(const struct access *const *)left;
    const struct access *b = *(const struct access *const *)right;
    return a->db != b->db         ? COMPARE(a->db, b->db)
           : a->scope != b->scope ? COMPARE(a->scope, b->scope)
                                  : slice_compare(a->field, b->field);
}

static int compare_starts(const void *left, const void *right)
{
    const struct access *a = left;
    const struct access *b = right;
    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(a->source, b->source);
}

static struct access made_blind(const struct access *access, enum change change)
{
    struct access blind = *access;
    blind.saw = (struct sight){0};
    blind.guards = 0;
    blind.outcome = OUTCOME_EITHER;
    blind.change = change;
    blind.deadline = (struct deadline){0};
    return blind;
}

/* These two are false for an access that has no bearing on the cell. */
static bool project_onto_key(struct cell *cell, const struct access *access, struct access *result)
{
    bool is_about_field = access->scope == SCOPE_FIELD || access->scope == SCOPE_OTHER_FIELDS;
    cell->is_hash |= is_about_field;
    *result = is_about_field ? made_blind(access, CHANGE_ANYTHING) : *access;
    return !is_about_field || access_writes(access);
}

static bool project_onto_field(struct cell *cell, const struct access *access,
                               struct access *result)
{
    *result = *access;
    if (access->scope == SCOPE_FIELD) {
        return slice_equal(access->field, cell->field);
    }
    if (access->scope == SCOPE_OTHER_FIELDS) {
        return cell->clients.count == 0 || ARRAY_LAST(&cell->clients)->source != access->source;
    }
    cell->may_lose_key |=
        access->change == CHANGE_ANYTHING || access->deadline.kind > DEADLINE_NONE;
    bool is_sure =
        access->outcome == OUTCOME_APPLIED || (access->guards & ~(unsigned)IF_PRESENT) == 0;
    bool removes = access->change == CHANGE_DELETE || access->change == CHANGE_SET;
    *result = made_blind(access, is_sure && removes ? CHANGE_DELETE : CHANGE_ANYTHING);
    return access_writes(access) && access->change != CHANGE_NONE;
}

static void add_projection(struct sorter *sorter, const struct access *access)
{
    struct cell *cell = &sorter->cell;
    struct access projection;
    if ((access->db != cell->db && access->db != ANY_DB) ||
        !(cell->field.data == NULL ? project_onto_key : project_onto_field)(cell, access,
                                                                            &projection)) {
        return;
    }
    if (access->link == NO_LINK) {
        ARRAY_PUSH(&cell->clients, projection);
    } else if (access->db != ANY_DB || sorter->has_one_database) {
        ARRAY_PUSH(&cell->streams, projection);
    } else {
        ARRAY_PUSH(&cell->streams, made_blind(access, CHANGE_ANYTHING));
    }
}

/* Any number of unrecorded writes may fall between the recorded ones, so those prove nothing. */
static void add_unrecorded(struct cell *cell, const struct facts *facts,
                           const struct history_event *event)
{
    int64_t end = MIN(event->end, facts->duration);
    ARRAY_EACH(access, &cell->clients) {
        if (access->start <= end && access->end >= event->start) {
            *access = made_blind(access, CHANGE_ANYTHING);
        }
    }
    ARRAY_PUSH(&cell->clients, (struct access){.node = NO_NODE,
                                               .link = NO_LINK,
                                               .spell = NO_SPELL,
                                               .certain = true,
                                               .source = SIZE_MAX,
                                               .start = event->start,
                                               .end = end,
                                               .change = CHANGE_ANYTHING});
    cell->may_lose_key = true;
    cell->is_unstreamed |= event->text.length > 0;
}

static void build_cell(struct sorter *sorter, const struct access *subject)
{
    struct cell *cell = &sorter->cell;
    *cell = (struct cell){.db = subject->db,
                          .key = subject->key,
                          .field = subject->field,
                          .clients = cell->clients,
                          .streams = cell->streams,
                          .vocabulary = cell->vocabulary,
                          .first_write = TIME_NEVER};
    cell->clients.count = cell->streams.count = sorter->members.count = 0;
    ARRAY_EACH(access, &sorter->group) {
        add_projection(sorter, *access);
    }
    ARRAY_EACH(event, &sorter->facts->history->events) {
        if (event->kind == EVENT_UNRECORDED &&
            slice_equal(slice_head(cell->key, event->text.length), event->text)) {
            add_unrecorded(cell, sorter->facts, event);
        }
    }
    ARRAY_RESERVE(&cell->clients, 1);
    qsort(cell->clients.items, cell->clients.count, sizeof(struct access), compare_starts);
    ARRAY_EACH(access, &cell->clients) {
        cell->first_write =
            MIN(cell->first_write, access_writes(access) ? access->start : TIME_NEVER);
        ARRAY_PUSH(&sorter->members, access);
    }
    ARRAY_EACH(access, &cell->streams) {
        ARRAY_PUSH(&sorter->members, access);
    }
    vocabulary_build(&cell->vocabulary, sorter->members.items, sorter->members.count);
}

/* Takes the accesses of the key at `first`, and returns where the next key's begin. */
static size_t gather_group(struct sorter *sorter, size_t first)
{
    const struct access *const *keyed = sorter->keyed.items;
    size_t general = 0;
    size_t end = first;
    sorter->group.count = sorter->subjects.count = 0;
    for (; end < sorter->keyed.count && slice_equal(keyed[end]->key, keyed[first]->key); end++) {
        while (general < sorter->general.count && sorter->general.items[general] < keyed[end]) {
            ARRAY_PUSH(&sorter->group, sorter->general.items[general++]);
        }
        ARRAY_PUSH(&sorter->group, keyed[end]);
        bool is_subject = keyed[end]->link == NO_LINK && keyed[end]->scope <= SCOPE_FIELD &&
                          (keyed[end]->scope == SCOPE_FIELD || access_observes(keyed[end]));
        if (is_subject && (sorter->subjects.count == 0 ||
                           compare_subjects(ARRAY_LAST(&sorter->subjects), &keyed[end]) != 0)) {
            ARRAY_PUSH(&sorter->subjects, keyed[end]);
        }
    }
    while (general < sorter->general.count) {
        ARRAY_PUSH(&sorter->group, sorter->general.items[general++]);
    }
    qsort(sorter->subjects.items, sorter->subjects.count, sizeof *keyed, compare_subjects);
    return end;
}

static void sorter_init(struct sorter *sorter, const struct facts *facts)
{
    *sorter = (struct sorter){.facts = facts, .has_one_database = true};
    ARRAY_RESERVE(&sorter->keyed, facts->accesses.count);
    ARRAY_RESERVE(&sorter->subjects, 1);
    ARRAY_EACH(access, &facts->accesses) {
        access_list *list = access->scope == SCOPE_DATABASE ? &sorter->general : &sorter->keyed;
        ARRAY_PUSH(list, access);
        sorter->has_one_database &= access->db <= 0;
    }
    qsort(sorter->keyed.items, sorter->keyed.count, sizeof *sorter->keyed.items, compare_keys);
}

void cells_visit(const struct facts *facts, cell_visitor *visit, void *context)
{
    struct sorter sorter;
    sorter_init(&sorter, facts);
    for (size_t next = 0; next < sorter.keyed.count;) {
        next = gather_group(&sorter, next);
        ARRAY_EACH(subject, &sorter.subjects) {
            if (subject == sorter.subjects.items || compare_subjects(subject - 1, subject) != 0) {
                build_cell(&sorter, *subject);
                visit(context, &sorter.cell, next, sorter.keyed.count);
            }
        }
    }
    ARRAY_FREE(&sorter.keyed);
    ARRAY_FREE(&sorter.general);
    ARRAY_FREE(&sorter.group);
    ARRAY_FREE(&sorter.subjects);
    ARRAY_FREE(&sorter.members);
    ARRAY_FREE(&sorter.cell.clients);
    ARRAY_FREE(&sorter.cell.streams);
    vocabulary_free(&sorter.cell.vocabulary);
}

struct model cell_model(const struct cell *cell, const struct facts *facts, int node,
                        bool is_primary)
{
    const struct node_facts *known = &facts->nodes[node];
    bool is_field = cell->field.data != NULL;
    enum loss loss = is_primary ? known->loss : LOSES_NOTHING;
    return (struct model){
        .vocabulary = &cell->vocabulary,
        .expiry = is_primary && !known->may_hide ? EXPIRY_REAPS : EXPIRY_HIDES,
        .loss = is_field && (cell->may_lose_key || loss != LOSES_NOTHING) ? LOSES_ANYTHING : loss,
        .hashes_may_empty = cell->is_hash,
        .unsteady_clock = is_primary && known->clock.steps_back ? &known->clock : NULL,
    };
}
