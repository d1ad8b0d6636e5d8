/* Commands on one set. */
#include "harness/model/commands/groups.h"

static struct answer run_sadd(struct execution *run)
{
    struct slice name = take_arg(run);
    struct args members = take_rest(run, 1);
    struct key *key = key_known(run, name);
    struct model_elements set = key_elements(key);
    size_t added = 0;
    for (size_t i = 0; i < members.count; i++) {
        added += !members_add(run->kept, &set, members.items[i]);
    }
    key_update(run, key, &set);
    return answer_count(added);
}

struct answer run_remove(struct execution *run)
{
    struct slice name = take_arg(run);
    struct args members = take_rest(run, 1);
    struct key *key = key_known(run, name);
    struct model_elements set = key_elements(key);
    size_t removed = 0;
    for (size_t i = 0; i < members.count; i++) {
        removed += run->call->command->type == MODEL_SET
                       ? members_remove(run->kept, &set, members.items[i])
                       : scores_remove(run->kept, &set, members.items[i]);
    }
    key_update(run, key, &set);
    return answer_count(removed);
}

enum {
    OF_ONE,
    OF_SEVERAL,
};

static struct answer run_sismember(struct execution *run)
{
    const struct rope *items = key_elements(key_known(run, take_arg(run))).items;
    struct args members = take_rest(run, 1);
    struct answer list = answer_list(run->scratch, members.count, 0);
    for (size_t i = 0; i < members.count; i++) {
        answer_add(&list, answer_integer(names_find(items, members.items[i]) != NULL));
    }
    return run->variant == OF_ONE ? list.items[0] : list;
}

static struct answer run_smembers(struct execution *run)
{
    struct key *key = key_typed(run, take_last_arg(run));
    if (key_is_opaque(key)) {
        return answer_if(elements_learn(run, key));
    }
    const struct rope *items = key_elements(key).items;
    return elements_show(run, items, places_of_all(items), SHOW_NAMES | SHOW_UNORDERED);
}

static struct answer run_smove(struct execution *run)
{
    struct slice source_name = take_arg(run);
    struct slice target_name = take_arg(run);
    struct slice member = take_last_arg(run);
    struct key *source = key_known(run, source_name);
    if (!key_exists(source)) {
        return answer_integer(0);
    }
    struct key *target = key_known(run, target_name);
    struct model_elements set = key_elements(source);
    bool is_member = members_remove(run->kept, &set, member);
    if (is_member && source != target) {
        key_update(run, source, &set);
        set = key_elements(target);
        members_add(run->kept, &set, member);
        key_update(run, target, &set);
    }
    return answer_integer(is_member);
}

static const struct model_command rows[] = {
    {"sadd", "key member [member ...]", MODEL_SET, MODEL_WRITES, run_sadd, 0},
    {"srem", "key member [member ...]", MODEL_SET, MODEL_WRITES, run_remove, 0},
    {"scard", "key", MODEL_SET, 0, run_size, 0},
    {"sismember", "key member", MODEL_SET, 0, run_sismember, OF_ONE},
    {"smismember", "key member [member ...]", MODEL_SET, 0, run_sismember, OF_SEVERAL},
    {"smembers", "key", MODEL_SET, 0, run_smembers, 0},
    {"smove", "source target member", MODEL_SET, MODEL_WRITES, run_smove, 0},
};

MODEL_GROUP(model_sets, rows);
