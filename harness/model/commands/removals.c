/* Commands that take entries out of a stream. */
#include "harness/model/commands/removals.h"

/* What happens where groups still refer to an entry. */
enum policy {
    KEEPS_REFERENCES = 1 << 0,
    DROPS_REFERENCES = 1 << 1,
    SPARES_ENTRY = 1 << 2,
};

#define POLICIES "keepref delref acked"

enum {
    NOT_FOUND = -1,
    DELETED = 1,
    SPARED = 2,
};

bool take_trim_option(struct execution *run, struct trim *trim)
{
    unsigned policy = take_flag(run, POLICIES);
    trim->policy |= policy;
    if (policy != 0) {
        return true;
    }
    if (take_word(run, "limit")) {
        trim->has_limit = true;
        take_at_least(run, 0);
        return true;
    }
    trim->is_by_id |= take_word(run, "minid");
    if (trim->is_stated || (!trim->is_by_id && !take_word(run, "maxlen"))) {
        if (trim->has_limit && !trim->is_loose && !run->attempt->request->is_replicated) {
            stop_rejected(run, "ERR syntax error, LIMIT needs ~");
        }
        return false;
    }
    trim->is_stated = true;
    trim->is_loose = !take_word(run, "=") && take_word(run, "~");
    if (trim->is_by_id) {
        trim->id = take_id(run);
    } else {
        trim->length = (size_t)take_at_least(run, 0);
    }
    return true;
}

/* False if the entry is to be spared. */
static bool release(struct execution *run, struct key *key, struct entry_id id, unsigned policy)
{
    const struct rope *groups = draft_of(key).state.groups;
    for (size_t i = 0; policy > KEEPS_REFERENCES && i < rope_size(groups); i++) {
        struct group_draft draft = {key, *(const struct consumer_group *)rope_at(groups, i)};
        if (policy == DROPS_REFERENCES) {
            group_remove_pending(run, &draft, id);
            group_write(run, &draft);
        } else if (entry_id_compare(draft.group.last, id) < 0 ||
                   group_find_pending(&draft, id) != NULL) {
            return false;
        }
    }
    return true;
}

static int delete_entry(struct execution *run, struct key *key, struct entry_id id, unsigned policy)
{
    if (!release(run, key, id, policy)) {
        return SPARED;
    }
    const struct stream_entry *entry = entries_find(run, key, id);
    if (entry == NULL) {
        return NOT_FOUND;
    }
    struct stream_draft draft = draft_of(key);
    draft.entries = names_remove(run->kept, draft.entries, entry->element.name);
    draft_write(run, key, &draft);
    return DELETED;
}

static size_t excess_of(const struct stream_draft *draft, const struct trim *trim)
{
    size_t size = rope_size(draft->entries);
    if (trim->is_by_id) {
        return id_rank(draft->entries, trim->id, false);
    }
    return trim->is_stated ? size - MIN(size, trim->length) : 0;
}

static int64_t trim_one_by_one(struct execution *run, struct key *key, const struct trim *trim)
{
    struct stream_draft old = draft_of(key);
    if (trim->is_loose || old.state.doubtful > 0) {
        stop_opaque(run);
    }
    size_t excess = excess_of(&old, trim);
    size_t end = trim->is_by_id ? excess : rope_size(old.entries);
    size_t count = 0;
    for (size_t i = 0; i < end && count < excess; i++) {
        count += delete_entry(run, key, id_at(old.entries, i), trim->policy) == DELETED;
    }
    return (int64_t)count;
}

struct range trim_stream(struct execution *run, struct key *key, const struct trim *trim)
{
    struct stream_draft draft = draft_of(key);
    size_t excess = excess_of(&draft, trim);
    if (excess == 0) {
        return (struct range){0};
    }
    if (trim->policy > KEEPS_REFERENCES && draft.state.groups != NULL) {
        int64_t count = trim_one_by_one(run, key, trim);
        return (struct range){count, count};
    }
    size_t least = trim->is_loose ? 0 : excess - MIN(excess, draft.state.doubtful);
    if (trim->is_loose) {
        draft.state.doubtful = MAX(draft.state.doubtful, excess);
    } else {
        draft_drop_oldest(run, &draft, excess);
    }
    draft_write(run, key, &draft);
    return (struct range){(int64_t)least, (int64_t)excess};
}

static struct answer run_xtrim(struct execution *run)
{
    struct slice name = take_arg(run);
    struct trim trim = {0};
    while (take_trim_option(run, &trim)) {
    }
    take_end(run);
    struct key *key = key_known(run, name);
    bool was_exact = draft_of(key).state.doubtful == 0;
    struct range counts = trim_stream(run, key, &trim);
    if (run->shown == NULL && counts.low < counts.high) {
        return answer_of_kind(ANSWER_UNKNOWN);
    }
    int64_t count = choose_number(run, run->shown, counts);
    if (trim.is_loose && counts.high > 0) {
        struct stream_draft draft = draft_of(key);
        draft_drop_oldest(run, &draft, (size_t)count);
        draft.state.doubtful = was_exact ? 0 : draft.state.doubtful;
        draft_write(run, key, &draft);
    }
    return answer_integer(count);
}

/* So that a bad one stops the command before it has written. */
static void check_ids(struct execution *run, struct args ids)
{
    for (size_t i = 0; i < ids.count; i++) {
        id_of(run, ids.items[i]);
    }
}

static struct answer run_xdel(struct execution *run)
{
    struct key *key = key_known(run, take_arg(run));
    if (!key_exists(key)) {
        return answer_integer(0);
    }
    struct args ids = take_rest(run, 1);
    check_ids(run, ids);
    size_t count = 0;
    for (size_t i = 0; i < ids.count; i++) {
        count += delete_entry(run, key, id_of(run, ids.items[i]), KEEPS_REFERENCES) == DELETED;
    }
    return answer_count(count);
}

static struct args take_ids(struct execution *run, unsigned *policy)
{
    *policy = take_flag(run, POLICIES);
    struct args ids = take_word(run, "ids") ? take_counted(run, 1) : (struct args){0};
    *policy |= take_flag(run, POLICIES);
    take_end(run);
    check_ids(run, ids);
    return ids;
}

static struct answer run_xdelex(struct execution *run)
{
    struct key *key = key_known(run, take_arg(run));
    unsigned policy;
    struct args ids = take_ids(run, &policy);
    struct answer list = answer_list(run->scratch, ids.count, 0);
    for (size_t i = 0; i < ids.count; i++) {
        answer_add(&list, answer_integer(delete_entry(run, key, id_of(run, ids.items[i]), policy)));
    }
    return list;
}

static struct answer run_xackdel(struct execution *run)
{
    struct args words = take_args(run, 2);
    unsigned policy;
    struct args ids = take_ids(run, &policy);
    struct answer list = answer_list(run->scratch, ids.count, 0);
    for (size_t i = 0; i < ids.count; i++) {
        struct entry_id id = id_of(run, ids.items[i]);
        struct group_draft draft;
        int result = NOT_FOUND;
        if (group_find(run, words.items[0], words.items[1], &draft) &&
            group_remove_pending(run, &draft, id)) {
            group_write(run, &draft);
            result = delete_entry(run, draft.key, id, policy) == SPARED ? SPARED : DELETED;
        }
        answer_add(&list, answer_integer(result));
    }
    return list;
}

#define IDS_SYNTAX POLICY_SYNTAX " IDS numids id [id ...]"

static const struct model_command rows[] = {
    {"xtrim", "key " TRIM_SYNTAX " " POLICY_SYNTAX, MODEL_STREAM, MODEL_WRITES, run_xtrim, 0},
    {"xdel", "key id [id ...]", MODEL_STREAM, MODEL_WRITES, run_xdel, 0},
    {"xdelex", "key " IDS_SYNTAX, MODEL_STREAM, MODEL_WRITES, run_xdelex, 0},
    {"xackdel", "key group " IDS_SYNTAX, MODEL_STREAM, MODEL_WRITES, run_xackdel, 0},
};

MODEL_GROUP(model_removals, rows);
