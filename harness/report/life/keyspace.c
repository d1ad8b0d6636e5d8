#include "harness/report/life/keyspace.h"

#include <math.h>

static const struct history_event true_clock = {0};

static const struct history_event *clock_of_node(const struct retold_keyspace *keyspace)
{
    return keyspace->clock != NULL ? keyspace->clock : &true_clock;
}

static int64_t held_near(double time)
{
    return (int64_t)fmax(fmin(time, (double)FAR_AWAY), (double)-FAR_AWAY);
}

int64_t retold_wall_ms(const struct retold_keyspace *keyspace, int64_t time)
{
    const struct history_event *clock = clock_of_node(keyspace);
    int64_t drift_us = held_near((double)(time - clock->start) * (double)clock->drift_ppm / 1e6);
    return (keyspace->history->epoch_us + time + clock->offset_us + drift_us) / 1000;
}

/* When the node's clock reaches the value's deadline, if it goes on as it does now. */
static int64_t deadline_of(const struct retold_keyspace *keyspace, const struct model_value *value)
{
    const struct history_event *clock = clock_of_node(keyspace);
    double speed = 1 + (double)clock->drift_ppm / 1e6;
    if (value == NULL || value->deadline.ms.low <= -FAR_AWAY ||
        value->deadline.ms.high >= FAR_AWAY || speed <= 0) {
        return TIME_NEVER;
    }
    int64_t at_setting = keyspace->history->epoch_us + clock->start + clock->offset_us;
    return clock->start +
           held_near(((double)value->deadline.ms.low * 1000 - (double)at_setting) / speed);
}

static enum life_state state_of(const struct retold_keyspace *keyspace,
                                const struct model_value *value, int64_t time)
{
    if (value == NULL || value->may_be_absent) {
        return value == NULL ? LIFE_ABSENT : LIFE_UNKNOWN;
    }
    if (time < deadline_of(keyspace, value)) {
        return LIFE_STORED;
    }
    /* A replica deletes nothing but on its primary's word, which the stream shows. */
    return keyspace->is_replica ? LIFE_HIDDEN : LIFE_EXPIRED;
}

static void end_span(struct retold_keyspace *keyspace, struct stored_key *key, int64_t time)
{
    if (key->span.state != LIFE_ABSENT && (key->span.start < time || key->span.ends_in_deletion)) {
        key->span.end = time;
        ARRAY_PUSH(&keyspace->lives->spans, key->span);
    }
    key->span.start = time;
    key->span.ends_in_deletion = false;
}

/* Puts the key in the state that it has at `time`. */
static void restate(struct retold_keyspace *keyspace, struct stored_key *key, int64_t time)
{
    enum life_state state = state_of(keyspace, key->value, time);
    if (state != key->span.state) {
        end_span(keyspace, key, time);
        key->span.state = state;
    }
    key->span.deadline = deadline_of(keyspace, key->value);
}

/* Lets its deadline pass, if that happens by `time`. */
static void advance(struct retold_keyspace *keyspace, struct stored_key *key, int64_t time)
{
    if (key->span.state == LIFE_STORED && key->span.deadline <= time) {
        restate(keyspace, key, MAX(key->span.deadline, key->span.start));
    }
}

static struct stored_key *find(struct retold_keyspace *keyspace, int db, struct slice key)
{
    struct buffer *name = &keyspace->scratch;
    buffer_clear(name);
    buffer_append(name, (struct slice){(const char *)&db, sizeof db});
    buffer_append(name, key);
    const json_t *index = json_object_getn(keyspace->indexes, name->data, name->length);
    return index != NULL ? &keyspace->keys.items[json_integer_value(index)] : NULL;
}

static struct stored_key *find_or_add(struct retold_keyspace *keyspace, int db, struct slice key)
{
    struct stored_key *found = find(keyspace, db, key);
    if (found != NULL) {
        return found;
    }
    keyspace->indexes = keyspace->indexes != NULL ? keyspace->indexes : json_object();
    json_object_setn_new_nocheck(keyspace->indexes, keyspace->scratch.data,
                                 keyspace->scratch.length,
                                 json_integer((json_int_t)keyspace->keys.count));
    struct life_span span = {
        .key = arena_copy(&keyspace->lives->names, key), .db = db, .node = keyspace->node};
    ARRAY_PUSH(&keyspace->keys, (struct stored_key){.span = span});
    return ARRAY_LAST(&keyspace->keys);
}

const struct model_value *retold_get(struct retold_keyspace *keyspace, int db, struct slice key)
{
    const struct stored_key *found = find(keyspace, db, key);
    if (found != NULL) {
        return found->value;
    }
    return keyspace->holds_unknown_keys ? model_anything() : NULL;
}

static void change(struct retold_keyspace *keyspace, struct stored_key *key,
                   const struct model_value *value, int64_t time)
{
    advance(keyspace, key, time);
    key->value = value;
    restate(keyspace, key, time);
    if (value != NULL && !key->is_listed) {
        key->is_listed = true;
        ARRAY_PUSH(&keyspace->listed, (size_t)(key - keyspace->keys.items));
    }
}

void retold_set(struct retold_keyspace *keyspace, int db, struct slice key,
                const struct model_value *value, int64_t time)
{
    struct stored_key *stored = find_or_add(keyspace, db, key);
    advance(keyspace, stored, time);
    stored->span.ends_in_deletion =
        value == NULL && (stored->span.state == LIFE_STORED || stored->span.state == LIFE_HIDDEN);
    change(keyspace, stored, value, time);
}

void retold_witness(struct retold_keyspace *keyspace, int db, struct slice key, int64_t time)
{
    struct stored_key *stored = find_or_add(keyspace, db, key);
    advance(keyspace, stored, time);
    if (stored->span.state == LIFE_EXPIRED) {
        stored->span.state = LIFE_HIDDEN;
    }
}

void retold_prune(struct retold_keyspace *keyspace)
{
    size_t kept = 0;
    ARRAY_EACH(index, &keyspace->listed) {
        struct stored_key *key = &keyspace->keys.items[*index];
        key->is_listed = key->value != NULL;
        keyspace->listed.items[kept] = *index;
        kept += key->is_listed;
    }
    keyspace->listed.count = kept;
}

void retold_replace(struct retold_keyspace *keyspace, struct retold_keyspace *source, int64_t time)
{
    retold_prune(keyspace);
    ARRAY_EACH(index, &keyspace->listed) {
        struct stored_key *key = &keyspace->keys.items[*index];
        if (source == NULL || retold_get(source, key->span.db, key->span.key) == NULL) {
            change(keyspace, key, NULL, time);
        }
    }
    keyspace->holds_unknown_keys = source != NULL && source->holds_unknown_keys;
    for (size_t i = 0; source != NULL && i < source->listed.count; i++) {
        const struct stored_key *key = &source->keys.items[source->listed.items[i]];
        bool may_be_gone = state_of(source, key->value, time) == LIFE_EXPIRED;
        change(keyspace, find_or_add(keyspace, key->span.db, key->span.key),
               may_be_gone ? model_anything() : key->value, time);
    }
}

void retold_forget(struct retold_keyspace *keyspace, struct slice prefix, int64_t time)
{
    keyspace->holds_unknown_keys = true;
    ARRAY_EACH(key, &keyspace->keys) {
        if (slice_equal(slice_head(key->span.key, prefix.length), prefix)) {
            change(keyspace, key, model_anything(), time);
        }
    }
}

void retold_change_node(struct retold_keyspace *keyspace, const struct history_event *clock,
                        bool is_replica, int64_t time)
{
    retold_prune(keyspace);
    ARRAY_EACH(index, &keyspace->listed) {
        advance(keyspace, &keyspace->keys.items[*index], time);
    }
    keyspace->clock = clock;
    keyspace->is_replica = is_replica;
    ARRAY_EACH(index, &keyspace->listed) {
        struct stored_key *key = &keyspace->keys.items[*index];
        /* It would be back only if nothing had deleted it. */
        if (key->span.state == LIFE_EXPIRED &&
            state_of(keyspace, key->value, time) != LIFE_EXPIRED) {
            key->value = model_anything();
        }
        restate(keyspace, key, time);
    }
}

void retold_finish(struct retold_keyspace *keyspace, int64_t time)
{
    ARRAY_EACH(index, &keyspace->listed) {
        advance(keyspace, &keyspace->keys.items[*index], time);
        end_span(keyspace, &keyspace->keys.items[*index], TIME_NEVER);
    }
    json_decref(keyspace->indexes);
    ARRAY_FREE(&keyspace->keys);
    ARRAY_FREE(&keyspace->listed);
    buffer_free(&keyspace->scratch);
}
