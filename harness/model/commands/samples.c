/* Commands that answer with some elements of a collection, by chance or by a cursor. */
#include "base/glob.h"
#include "harness/model/commands/groups.h"
#include "harness/model/field.h"

/* Without a reply, a pop from a larger set is not followed through each member. */
enum {
    MOST_BLIND_OPTIONS = 16
};

/* Elements that a reply lists. */
struct listing {
    const struct resp_value *shown;
    bool has_details; /* each is followed by its value or score */
    bool may_repeat;
    struct model_elements seen;
};

static bool is_hash(const struct execution *run)
{
    return run->call->command->type == MODEL_HASH;
}

static const struct element *find_shown(struct execution *run, struct key *key,
                                        const struct resp_value *shown)
{
    struct slice name;
    if (!shown_text(shown, &name)) {
        return NULL;
    }
    return is_hash(run) ? field_find(run, key, name) : names_find(key_elements(key).items, name);
}

/* Whether the collection has them all. It fills in `seen`. */
static bool has_listed(struct execution *run, struct key *key, struct listing *listing)
{
    size_t stride = listing->has_details ? 2 : 1;
    for (size_t i = 0; i < shown_paired_count(listing->shown); i += stride) {
        const struct element *element = find_shown(run, key, shown_paired_item(listing->shown, i));
        if (element == NULL ||
            (members_add(run->scratch, &listing->seen, element->name) && !listing->may_repeat)) {
            return false;
        }
        struct answer detail =
            is_hash(run) ? answer_bulk(element->value) : answer_score(element->score);
        if (listing->has_details &&
            !shown_agrees(run, detail, shown_paired_item(listing->shown, i + 1))) {
            return false;
        }
    }
    return shown_is_list(listing->shown);
}

static size_t least_size(struct execution *run, const struct key *key)
{
    return is_hash(run) ? (size_t)field_count(run, key).low : rope_size(key_elements(key).items);
}

static struct answer judge_one(struct execution *run, struct key *key)
{
    if (run->shown->type == RESP_NULL) {
        return answer_if(least_size(run, key) == 0);
    }
    return answer_if(find_shown(run, key, run->shown) != NULL);
}

/* A negative count allows repeats. */
static bool judge_several(struct execution *run, struct key *key, int64_t count,
                          struct listing *listing)
{
    listing->may_repeat = count < 0;
    size_t listed = shown_paired_count(listing->shown) / (listing->has_details ? 2 : 1);
    uint64_t most = count < 0 ? -(uint64_t)count : (uint64_t)count;
    size_t size = least_size(run, key);
    uint64_t least = count < 0 && size > 0 ? most : MIN(most, size);
    return listed >= least && listed <= most && has_listed(run, key, listing);
}

static const struct element *choose_element(struct execution *run, const struct rope *items)
{
    return element_at(items, choose(run, rope_size(items)));
}

static struct answer run_random(struct execution *run)
{
    struct slice name = take_arg(run);
    bool has_count = args_remain(run);
    int64_t count = has_count ? take_integer(run) : 1;
    struct listing listing = {run->shown, .has_details = take_flag(run, "withvalues withscores")};
    take_end(run);
    struct key *key = key_known(run, name);
    if (!key_exists(key)) {
        return has_count ? answer_list(run->scratch, 0, 0) : answer_nil();
    }
    if (run->shown != NULL) {
        return has_count ? answer_if(judge_several(run, key, count, &listing))
                         : judge_one(run, key);
    }
    if (!run->is_in_script || has_count || is_hash(run)) {
        return answer_of_kind(ANSWER_UNKNOWN);
    }
    return answer_bulk(choose_element(run, key_elements(key).items)->name);
}

static struct answer pop_unseen(struct execution *run, struct key *key, size_t count)
{
    struct model_elements set = key_elements(key);
    const struct rope *items = set.items;
    if (count >= rope_size(items)) {
        key_update(run, key, &(struct model_elements){0});
        return elements_show(run, items, places_of_all(items), SHOW_NAMES | SHOW_UNORDERED);
    }
    if (count > 2 || (rope_size(items) > MOST_BLIND_OPTIONS && !run->is_in_script)) {
        stop_opaque(run);
    }
    struct answer list = answer_list(run->scratch, count, 0);
    while (list.count < count) {
        struct slice member = choose_element(run, set.items)->name;
        members_remove(run->kept, &set, member);
        answer_add(&list, answer_bulk(member));
    }
    key_update(run, key, &set);
    return list;
}

static struct answer run_spop(struct execution *run)
{
    struct slice name = take_arg(run);
    bool has_count = args_remain(run);
    int64_t count = has_count ? take_at_least(run, 0) : 1;
    take_end(run);
    struct key *key = key_known(run, name);
    if (run->shown == NULL || !key_exists(key)) {
        struct answer list = pop_unseen(run, key, (size_t)count);
        if (has_count) {
            return list;
        }
        return list.count > 0 ? list.items[0] : answer_nil();
    }
    struct resp_value one = {.type = RESP_ARRAY, .items = &(struct resp_value){0}, .count = 1};
    one.items[0] = *run->shown;
    struct listing listing = {.shown = has_count ? run->shown : &one};
    if (!judge_several(run, key, count, &listing)) {
        return answer_if(false);
    }
    struct model_elements set = key_elements(key);
    for (size_t i = 0; i < rope_size(listing.seen.items); i++) {
        members_remove(run->kept, &set, element_at(listing.seen.items, i)->name);
    }
    key_update(run, key, &set);
    return answer_if(true);
}

static struct answer run_scan(struct execution *run)
{
    struct key *key = key_known(run, take_arg(run));
    if (!key_exists(key)) {
        return answer_pair(run->scratch, answer_bulk(SLICE("0")), answer_list(run->scratch, 0, 0));
    }
    struct scan_options options = take_scan_options(run);
    struct listing listing = {
        .shown = shown_item(run->shown, 1),
        .has_details = run->call->command->type != MODEL_SET && !options.has_no_values,
        .may_repeat = true,
    };
    if (run->shown == NULL) {
        return answer_of_kind(ANSWER_UNKNOWN);
    }
    bool agrees = has_listed(run, key, &listing);
    const struct rope *items = options.is_whole ? key_elements(key).items : listing.seen.items;
    for (size_t i = 0; agrees && i < rope_size(items); i++) {
        struct slice name = element_at(items, i)->name;
        bool matches = slice_is(options.pattern, "*") || glob_match(options.pattern, name);
        if (names_find(listing.seen.items, name) != NULL) {
            agrees = matches;
        } else {
            agrees = !matches || (is_hash(run) && field_find(run, key, name) == NULL);
        }
    }
    return answer_if(agrees);
}

#define SCAN_SYNTAX "key cursor [MATCH pattern] [COUNT count]"

static const struct model_command rows[] = {
    {"spop", "key [count]", MODEL_SET, MODEL_WRITES | MODEL_POPS, run_spop, 0},
    {"srandmember", "key [count]", MODEL_SET, 0, run_random, 0},
    {"hrandfield", "key [count [WITHVALUES]]", MODEL_HASH, 0, run_random, 0},
    {"zrandmember", "key [count [WITHSCORES]]", MODEL_SORTED_SET, 0, run_random, 0},
    {"sscan", SCAN_SYNTAX, MODEL_SET, 0, run_scan, 0},
    {"hscan", SCAN_SYNTAX " [NOVALUES]", MODEL_HASH, 0, run_scan, 0},
    {"zscan", SCAN_SYNTAX, MODEL_SORTED_SET, 0, run_scan, 0},
};

MODEL_GROUP(model_samples, rows);
