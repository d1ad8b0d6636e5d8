/* Commands on hashes. */
#include "harness/model/commands/groups.h"
#include "harness/model/field.h"

enum {
    COUNTS_NEW,
    SAYS_OK,
    IF_ABSENT,
};

static struct answer run_hset(struct execution *run)
{
    struct slice name = take_arg(run);
    struct args pairs = take_rest(run, 2);
    struct key *key = key_known(run, name);
    size_t added = 0;
    for (size_t i = 0; i < pairs.count; i += 2) {
        bool is_new = field_find(run, key, pairs.items[i]) == NULL;
        added += is_new;
        if (is_new || run->variant != IF_ABSENT) {
            field_store(run, key, pairs.items[i], pairs.items[i + 1], &DEADLINE_NONE);
        }
    }
    return run->variant == SAYS_OK ? answer_ok() : answer_count(added);
}

static const struct element *take_field(struct execution *run)
{
    struct key *key = key_known(run, take_arg(run));
    return field_find(run, key, take_last_arg(run));
}

static struct answer run_hget(struct execution *run)
{
    const struct element *field = take_field(run);
    return field != NULL ? answer_bulk(field->value) : answer_nil();
}

static struct answer run_hexists(struct execution *run)
{
    return answer_integer(take_field(run) != NULL);
}

static struct answer run_hstrlen(struct execution *run)
{
    const struct element *field = take_field(run);
    return answer_count(field != NULL ? field->value.length : 0);
}

static struct answer run_hmget(struct execution *run)
{
    struct key *key = key_known(run, take_arg(run));
    struct args names = take_rest(run, 1);
    struct answer list = answer_list(run->scratch, names.count, 0);
    for (size_t i = 0; i < names.count; i++) {
        const struct element *field = field_find(run, key, names.items[i]);
        const struct resp_value *shown = shown_item(run->shown, i);
        answer_add(&list, field != NULL ? answer_bulk(field->value) : answer_nil());
        /* Going on would try every fate of the other fields in vain. */
        if (shown != NULL && (field != NULL) == (shown->type == RESP_NULL)) {
            break;
        }
    }
    return list;
}

static struct answer run_hgetall(struct execution *run)
{
    bool shows_all = run->variant == (SHOW_NAMES | SHOW_VALUES);
    struct slice name = take_last_arg(run);
    struct key *key = shows_all ? key_typed(run, name) : key_known(run, name);
    if (key_is_opaque(key)) {
        return answer_if(elements_learn(run, key));
    }
    field_settle_all(run, key, run->variant & SHOW_NAMES ? run->shown : NULL, shows_all ? 2 : 1);
    const struct rope *items = key_elements(key).items;
    return elements_show(run, items, places_of_all(items), run->variant | SHOW_UNORDERED);
}

static struct answer run_hdel(struct execution *run)
{
    struct slice name = take_arg(run);
    struct args names = take_rest(run, 1);
    struct key *key = key_known(run, name);
    size_t deleted = 0;
    for (size_t i = 0; i < names.count; i++) {
        if (field_find(run, key, names.items[i]) != NULL) {
            field_delete(run, key, names.items[i]);
            deleted++;
        }
    }
    return answer_count(deleted);
}

static struct slice number_in(struct execution *run, struct key *key, struct slice name)
{
    const struct element *field = field_find(run, key, name);
    return field != NULL ? field->value : SLICE("0");
}

static struct answer run_hincrby(struct execution *run)
{
    struct slice key_name = take_arg(run);
    struct slice name = take_arg(run);
    int64_t amount = take_integer(run);
    take_end(run);
    struct key *key = key_known(run, key_name);
    int64_t sum;
    field_store(run, key, name, number_add(run, number_in(run, key, name), amount, &sum), NULL);
    return answer_integer(sum);
}

static struct answer run_hincrbyfloat(struct execution *run)
{
    struct key *key = key_known(run, take_arg(run));
    struct slice name = take_arg(run);
    struct slice amount = take_last_arg(run);
    struct slice sum = number_add_float(run, number_in(run, key, name), amount, run->shown);
    field_store(run, key, name, sum, NULL);
    return answer_bulk(sum);
}

static const struct model_command rows[] = {
    {"hset", "key field value [field value ...]", MODEL_HASH, MODEL_WRITES, run_hset, COUNTS_NEW},
    {"hmset", "key field value [field value ...]", MODEL_HASH, MODEL_WRITES, run_hset, SAYS_OK},
    {"hsetnx", "key field value", MODEL_HASH, MODEL_WRITES, run_hset, IF_ABSENT},
    {"hget", "key field", MODEL_HASH, 0, run_hget, 0},
    {"hmget", "key field [field ...]", MODEL_HASH, 0, run_hmget, 0},
    {"hexists", "key field", MODEL_HASH, 0, run_hexists, 0},
    {"hstrlen", "key field", MODEL_HASH, 0, run_hstrlen, 0},
    {"hgetall", "key", MODEL_HASH, 0, run_hgetall, SHOW_NAMES | SHOW_VALUES},
    {"hkeys", "key", MODEL_HASH, 0, run_hgetall, SHOW_NAMES},
    {"hvals", "key", MODEL_HASH, 0, run_hgetall, SHOW_VALUES},
    {"hlen", "key", MODEL_HASH, 0, run_size, 0},
    {"hdel", "key field [field ...]", MODEL_HASH, MODEL_WRITES, run_hdel, 0},
    {"hincrby", "key field amount", MODEL_HASH, MODEL_WRITES, run_hincrby, 0},
    {"hincrbyfloat", "key field amount", MODEL_HASH, MODEL_WRITES, run_hincrbyfloat, 0},
};

MODEL_GROUP(model_hashes, rows);
