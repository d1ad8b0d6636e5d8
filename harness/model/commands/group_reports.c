/* Commands that describe consumer groups. */
#include "harness/model/commands/pending.h"

static struct answer summarize(struct execution *run, const struct rope *pending)
{
    size_t size = rope_size(pending);
    const struct rope *counts = NULL;
    for (size_t i = 0; i < size; i++) {
        struct slice consumer = element_at(pending, i)->value;
        if (consumer.data == NULL) {
            continue;
        }
        const struct element *old = names_find(counts, consumer);
        double count = old != NULL ? old->score + 1 : 1;
        counts =
            names_put(run->scratch, counts, element_new(run->scratch, consumer, SLICE(""), count));
    }
    struct answer consumers =
        elements_show(run, counts, places_of_all(counts), SHOW_NAMES | SHOW_SCORES);
    consumers.shape |= ANSWER_NESTED;
    struct answer list = answer_list(run->scratch, 4, 0);
    answer_add(&list, answer_count(size));
    answer_add(&list, size > 0 ? id_show(run, id_at(pending, 0)) : answer_nil());
    answer_add(&list, size > 0 ? id_show(run, id_at(pending, size - 1)) : answer_nil());
    answer_add(&list, size > 0 ? consumers : answer_nil());
    return list;
}

static struct answer show_pending(struct execution *run, const struct pending_entry *entry,
                                  const struct resp_value *shown)
{
    struct range idle = run->attempt->request->ignores_ttl_replies ? (struct range){0, INT64_MAX}
                                                                   : pending_idle_ms(run, entry);
    idle = entry->element.value.data != NULL ? idle : (struct range){-1, -1};
    struct answer list = answer_list(run->scratch, 4, 0);
    answer_add(&list, id_show(run, entry_id_unpack(entry->element.name)));
    answer_add(&list, answer_bulk(entry->element.value));
    answer_add(&list, answer_integer(choose_number(run, shown_item(shown, 2), idle)));
    answer_add(&list, answer_integer(choose_number(run, shown_item(shown, 3), entry->deliveries)));
    return list;
}

static struct answer run_xpending(struct execution *run)
{
    const struct rope *pending = take_group(run).group.pending;
    if (!args_remain(run)) {
        return summarize(run, pending);
    }
    int64_t least_ms = take_word(run, "idle") ? take_integer(run) : 0;
    size_t start = id_rank(pending, take_bound(run, false), false);
    size_t end = id_rank(pending, take_bound(run, true), true);
    int64_t count = take_integer(run);
    struct slice consumer = args_remain(run) ? take_last_arg(run) : (struct slice){0};
    struct answer list = answer_list(run->scratch, rope_size(pending), 0);
    for (size_t i = start; i < end && (int64_t)list.count < count; i++) {
        const struct pending_entry *entry = rope_at(pending, i);
        if ((consumer.data == NULL || pending_belongs_to(&entry->element, consumer)) &&
            pending_is_idle(run, entry, least_ms, run->shown)) {
            answer_add(&list, show_pending(run, entry, shown_item(run->shown, list.count)));
        }
    }
    return list;
}

static size_t count_owned(const struct rope *pending, struct slice consumer)
{
    size_t count = 0;
    for (size_t i = 0; i < rope_size(pending); i++) {
        count += pending_belongs_to(element_at(pending, i), consumer);
    }
    return count;
}

static struct answer run_groups(struct execution *run)
{
    take_arg(run);
    struct key *key = key_known(run, take_last_arg(run));
    if (!key_exists(key)) {
        stop_with_error(run, ERROR_NO_KEY);
    }
    if (run->shown == NULL) {
        return answer_of_kind(ANSWER_UNKNOWN);
    }
    const struct rope *groups = draft_of(key).state.groups;
    bool agrees = shown_is_list(run->shown) && run->shown->count == rope_size(groups);
    for (size_t i = 0; agrees && i < rope_size(groups); i++) {
        const struct consumer_group *group = rope_at(groups, i);
        const struct resp_value *shown = shown_item(run->shown, i);
        agrees =
            shown_agrees(run, answer_bulk(group->element.name), shown_property(shown, "name")) &&
            shown_agrees(run, answer_count(rope_size(group->pending)),
                         shown_property(shown, "pending")) &&
            shown_agrees(run, id_show(run, group->last),
                         shown_property(shown, "last-delivered-id"));
    }
    return answer_if(agrees);
}

static struct answer run_consumers(struct execution *run)
{
    take_arg(run);
    const struct rope *pending = take_group(run).group.pending;
    if (run->shown == NULL) {
        return answer_of_kind(ANSWER_UNKNOWN);
    }
    bool agrees = shown_is_list(run->shown);
    for (size_t i = 0; agrees && i < run->shown->count; i++) {
        const struct resp_value *shown = shown_item(run->shown, i);
        struct slice name;
        agrees = shown_text(shown_property(shown, "name"), &name) &&
                 shown_agrees(run, answer_count(count_owned(pending, name)),
                              shown_property(shown, "pending"));
    }
    return answer_if(agrees);
}

static const struct model_command rows[] = {
    {"xpending", "key group [[IDLE idle-ms] <-|id> <+|id> count [consumer]]", MODEL_STREAM, 0,
     run_xpending, 0},
    {"xinfo|groups", "key", MODEL_STREAM, 0, run_groups, 0},
    {"xinfo|consumers", "key group", MODEL_STREAM, 0, run_consumers, 0},
};

MODEL_GROUP(model_group_reports, rows);
