/* What the commands on collections of every type share. */
#include "harness/model/commands/groups.h"
#include "harness/model/field.h"

struct answer run_size(struct execution *run)
{
    struct key *key = key_typed(run, take_last_arg(run));
    if (key_is_opaque(key) && run->is_in_script) {
        return answer_of_kind(ANSWER_UNKNOWN);
    }
    if (key_is_opaque(key)) {
        run->attempt->is_guess = true;
        return answer_integer(choose_number(run, run->shown, (struct range){1, INT64_MAX}));
    }
    if (run->call->command->type == MODEL_HASH) {
        return answer_integer(choose_number(run, run->shown, field_count(run, key)));
    }
    return answer_count(rope_size(key_elements(key).items));
}

struct answer elements_show(struct execution *run, const struct rope *items, struct places places,
                            unsigned how)
{
    size_t count = places.end - places.start;
    bool has_pairs = (how & SHOW_NAMES) && (how & (SHOW_VALUES | SHOW_SCORES));
    unsigned shape = (has_pairs ? ANSWER_PAIRS : 0) | (how & SHOW_UNORDERED ? ANSWER_UNORDERED : 0);
    struct answer list = answer_list(run->scratch, has_pairs ? 2 * count : count, shape);
    for (size_t i = 0; i < count; i++) {
        const struct element *element =
            element_at(items, how & SHOW_REVERSED ? places.end - 1 - i : places.start + i);
        if (how & SHOW_NAMES) {
            answer_add(&list, answer_bulk(element->name));
        }
        if (how & SHOW_VALUES) {
            answer_add(&list, answer_bulk(element->value));
        }
        if (how & SHOW_SCORES) {
            answer_add(&list, answer_score(element->score));
        }
    }
    return list;
}

static bool learn_one(struct execution *run, struct model_elements *elements,
                      const struct resp_value *first, const struct resp_value *second)
{
    struct slice name;
    struct slice value;
    double score;
    if (!shown_text(first, &name)) {
        return false;
    }
    switch (run->call->command->type) {
    case MODEL_LIST:
        elements->items = rope_insert(run->kept, elements->items, rope_size(elements->items),
                                      element_new(run->kept, name, SLICE(""), 0));
        return true;
    case MODEL_SET:
        return !members_add(run->kept, elements, name);
    case MODEL_SORTED_SET:
        return shown_score(second, &score) && !scores_put(run->kept, elements, name, score);
    default:
        fields_set_deadline(run->kept, elements, name, DEADLINE_UNKNOWN);
        return shown_text(second, &value) && !fields_put(run->kept, elements, name, value);
    }
}

bool elements_learn(struct execution *run, struct key *key)
{
    if (run->shown == NULL) {
        stop_opaque(run);
    }
    enum model_type type = run->call->command->type;
    size_t stride = type == MODEL_HASH || type == MODEL_SORTED_SET ? 2 : 1;
    struct model_elements elements = {0};
    for (size_t i = 0; i < shown_paired_count(run->shown); i += stride) {
        if (!learn_one(run, &elements, shown_paired_item(run->shown, i),
                       shown_paired_item(run->shown, i + 1))) {
            return false;
        }
    }
    if (type == MODEL_HASH && !run->attempt->request->is_strict) {
        elements.unreaped = UINT32_MAX;
    }
    return key_learn(run, key, &elements);
}
