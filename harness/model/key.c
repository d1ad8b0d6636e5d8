#include "harness/model/key.h"

#include "harness/model/deadline.h"
#include "harness/model/field.h"

struct model_value *value_copy(struct execution *run, const struct model_value *value)
{
    struct model_value *copy = POOL_TAKE(run->scratch, struct model_value, 1);
    *copy = *value;
    return copy;
}

const struct model_value *value_string(struct execution *run, struct slice bytes,
                                       struct model_deadline deadline)
{
    /* Counting a HyperLogLog changes its bytes. */
    if (bytes.length > 4 && memcmp(bytes.data, "HYLL", 4) == 0) {
        return value_opaque(run, MODEL_STRING, false, deadline);
    }
    return value_copy(
        run, &(struct model_value){.type = MODEL_STRING, .deadline = deadline, .bytes = bytes});
}

const struct model_value *value_opaque(struct execution *run, enum model_type type,
                                       bool may_be_absent, struct model_deadline deadline)
{
    /* Its fields may expire at any time. */
    bool may_be_hash = type == MODEL_HASH || type == MODEL_ANY_TYPE;
    return value_copy(run, &(struct model_value){.type = type,
                                                 .is_opaque = true,
                                                 .may_be_absent = may_be_absent || may_be_hash,
                                                 .deadline = deadline});
}

const struct model_value *value_collection(struct execution *run, enum model_type type,
                                           const struct model_elements *elements,
                                           struct model_deadline deadline)
{
    if (elements->items == NULL && type != MODEL_STREAM &&
        (type != MODEL_HASH || elements->unreaped == 0)) {
        return NULL;
    }
    struct model_elements *kept = POOL_TAKE(run->kept, struct model_elements, 1);
    *kept = *elements;
    return value_copy(run,
                      &(struct model_value){.type = type, .deadline = deadline, .elements = kept});
}

static bool may_be_evicted(const struct attempt *attempt, const struct key *key)
{
    const struct model_world *world = attempt->world;
    return world->may_be_evicted != NULL && !attempt->request->is_replicated &&
           world->may_be_evicted(world->context, key->touch.db, key->touch.key, key_value(key));
}

static void settle_absence(struct execution *run, struct key *key, bool may_be_gone)
{
    const struct model_value *value = key_value(key);
    if (choose_whether(run, may_be_gone, true)) {
        key_narrow(key, NULL);
    } else if (value->may_be_absent) {
        key_narrow(key, value_opaque(run, value->type, false, value->deadline));
    }
}

static struct key *meet(struct execution *run, int db, struct slice name)
{
    struct attempt *attempt = run->attempt;
    for (struct key *key = attempt->first_key; key != NULL; key = key->next) {
        if (key->touch.db == db && slice_equal(key->touch.key, name)) {
            return key;
        }
    }
    const struct model_value *value;
    if (!attempt->world->get(attempt->world->context, db, name, &value)) {
        stop_needing_key(run);
    }
    struct key *key = POOL_TAKE(run->scratch, struct key, 1);
    *key = (struct key){.touch = {db, name, value, value, value, false}};
    *(attempt->last_key != NULL ? &attempt->last_key->next : &attempt->first_key) = key;
    attempt->last_key = key;
    attempt->key_count++;
    if (value != NULL) {
        settle_absence(run, key, value->may_be_absent || may_be_evicted(attempt, key));
    }
    return key;
}

struct key *key_in(struct execution *run, int db, struct slice name)
{
    struct key *key = meet(run, db, name);
    if (key->may_have_emptied && key_exists(key) && key_value(key)->may_be_absent) {
        settle_absence(run, key, true);
    }
    key->may_have_emptied = false;
    if (key_exists(key) && !key->is_settled && deadline_is_due(run, &key_value(key)->deadline)) {
        key_narrow(key, NULL);
    }
    /* A field that was found expired, but not reaped, is back while the clock is behind. */
    if (run->attempt->request->is_clock_behind && model_value_may_hide_fields(key_value(key))) {
        key_narrow(key, value_opaque(run, MODEL_HASH, false, key_value(key)->deadline));
        settle_absence(run, key, true);
    }
    key->is_settled = true;
    if (key_exists(key) && key_value(key)->type == MODEL_HASH && !key_is_opaque(key)) {
        field_drop_due(run, key);
    }
    return key;
}

struct key *key_named(struct execution *run, struct slice name)
{
    return key_in(run, run->call->db, name);
}

bool key_has_type(struct execution *run, struct key *key, enum model_type type)
{
    const struct model_value *value = key_value(key);
    if (value != NULL && value->type == MODEL_ANY_TYPE && choose(run, 2) == 0) {
        key_narrow(key, value_opaque(run, type, false, value->deadline));
    }
    return value != NULL && key_value(key)->type == type;
}

struct key *key_typed(struct execution *run, struct slice name)
{
    struct key *key = key_named(run, name);
    if (key_exists(key) && !key_has_type(run, key, run->call->command->type)) {
        stop_with_error(run, ERROR_WRONG_TYPE);
    }
    return key;
}

struct key *key_known(struct execution *run, struct slice name)
{
    struct key *key = key_typed(run, name);
    if (key_is_opaque(key)) {
        stop_opaque(run);
    }
    return key;
}

void key_update(struct execution *run, struct key *key, const struct model_elements *elements)
{
    struct model_elements old = key_elements(key);
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a false difference costs a copy */
    if (memcmp(&old, elements, sizeof old) != 0) {
        key_write(key,
                  value_collection(run, run->call->command->type, elements, key_deadline(key)));
    }
}

void key_replace(struct execution *run, struct key *key, const struct model_elements *elements)
{
    if (key_exists(key) || elements->items != NULL) {
        key_write(key, value_collection(run, run->call->command->type, elements, DEADLINE_NONE));
    }
}

void key_narrow_to(struct execution *run, struct key *key, const struct model_elements *elements)
{
    key_narrow(key, value_collection(run, key_value(key)->type, elements, key_deadline(key)));
}

bool key_learn(struct execution *run, struct key *key, const struct model_elements *elements)
{
    run->attempt->is_guess = true;
    key_narrow_to(run, key, elements);
    return key_exists(key);
}
