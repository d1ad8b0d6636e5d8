#include "tests/support/model_rig.h"

#include <criterion/criterion.h>

#include "base/contract.h"
#include "base/number.h"
#include "base/words.h"
#include "tests/support/render.h"

/* One request on one keyspace. */
struct rig_step {
    struct model_rig *rig;
    const struct rig_keyspace *before;
    ARRAY(struct rig_keyspace) after;
    bool is_guess;
};

struct model_rig *model_rig_new(void)
{
    struct model_rig *rig = NEW(struct model_rig);
    rig->model = model_new();
    rig->request.wall = (struct range){RIG_START_MS, RIG_START_MS};
    model_rig_empty(rig);
    return rig;
}

static void free_keyspaces(struct rig_keyspace *keyspaces, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        ARRAY_FREE(&keyspaces[i].keys);
    }
}

void model_rig_empty(struct model_rig *rig)
{
    free_keyspaces(rig->keyspaces.items, rig->keyspaces.count);
    rig->keyspaces.count = 0;
    ARRAY_PUSH(&rig->keyspaces, (struct rig_keyspace){0});
}

void model_rig_free(struct model_rig *rig)
{
    model_rig_empty(rig);
    ARRAY_FREE(&rig->keyspaces);
    model_free(rig->model);
    pool_free(&rig->pool);
    free(rig);
}

static struct rig_key *find(const struct rig_keyspace *keyspace, int db, struct slice name)
{
    ARRAY_EACH(key, &keyspace->keys) {
        if (key->db == db && slice_equal(key->name, name)) {
            return key;
        }
    }
    return NULL;
}

static const struct model_value *value_in(const struct rig_keyspace *keyspace, int db,
                                          struct slice name)
{
    const struct rig_key *key = find(keyspace, db, name);
    return key != NULL ? key->value : NULL;
}

static void put(struct model_rig *rig, struct rig_keyspace *keyspace, struct rig_key key)
{
    struct rig_key *old = find(keyspace, key.db, key.name);
    if (old != NULL && key.value == NULL) {
        REQUIRE(keyspace->keys.items != NULL);
        *old = keyspace->keys.items[--keyspace->keys.count];
    } else if (old != NULL) {
        old->value = key.value;
    } else if (key.value != NULL) {
        ARRAY_PUSH(&keyspace->keys,
                   (struct rig_key){key.db, pool_copy(&rig->pool, key.name), key.value});
    }
}

const struct model_value *model_rig_get(const struct model_rig *rig, const char *key)
{
    return value_in(rig->keyspaces.items, rig->db, slice_of(key));
}

void model_rig_put(struct model_rig *rig, const char *key, const struct model_value *value)
{
    ARRAY_EACH(keyspace, &rig->keyspaces) {
        put(rig, keyspace, (struct rig_key){rig->db, slice_of(key), value});
    }
}

static void copy_reply(struct pool *pool, struct resp_value *copy, const struct resp_value *reply)
{
    *copy = *reply;
    copy->text = pool_copy(pool, reply->text);
    copy->items = POOL_TAKE(pool, struct resp_value, reply->count);
    for (size_t i = 0; i < reply->count; i++) {
        copy_reply(pool, &copy->items[i], &reply->items[i]);
    }
}

static struct model_call call_of(struct model_rig *rig, const struct slice *words, size_t count,
                                 const struct resp_value *reply)
{
    struct slice *args = POOL_TAKE(&rig->pool, struct slice, count);
    for (size_t i = 0; i < count; i++) {
        args[i] = pool_copy(&rig->pool, words[i]);
    }
    struct resp_value *copy = reply != NULL ? POOL_TAKE(&rig->pool, struct resp_value, 1) : NULL;
    if (reply != NULL) {
        copy_reply(&rig->pool, copy, reply);
    }
    const struct model_command *command = model_command_find(args, count);
    cr_assert(command != NULL, "the model lacks %.*s", SLICE_ARGS(words[0]));
    return (struct model_call){
        .command = command, .db = rig->db, .args = args, .count = count, .reply = copy};
}

struct model_call model_rig_call(struct model_rig *rig, const char *line,
                                 const struct resp_value *reply)
{
    struct words words = {0};
    cr_assert(words_split(&words, slice_of(line)), "%s", line);
    struct model_call call = call_of(rig, words.list.items, words.list.count, reply);
    words_free(&words);
    return call;
}

static bool get(void *context, int db, struct slice key, const struct model_value **value)
{
    *value = value_in(((struct rig_step *)context)->before, db, key);
    return true;
}

static enum model_fate fate(void *context, const struct model_deadline *deadline)
{
    struct range wall = ((struct rig_step *)context)->rig->request.wall;
    return (wall.low <= deadline->ms.high ? FATE_ALIVE : 0) |
           (wall.high >= deadline->ms.low ? FATE_DUE : 0);
}

static bool may_be_evicted(void *context, int db, struct slice key, const struct model_value *value)
{
    (void)db, (void)key, (void)value;
    return ((struct rig_step *)context)->rig->may_evict;
}

static bool keys_are_covered(const struct rig_keyspace *keys, const struct rig_keyspace *wide,
                             const struct rig_keyspace *narrow)
{
    ARRAY_EACH(key, &keys->keys) {
        if (!model_value_covers(value_in(wide, key->db, key->name),
                                value_in(narrow, key->db, key->name))) {
            return false;
        }
    }
    return true;
}

static bool covers(const struct rig_keyspace *wide, const struct rig_keyspace *narrow)
{
    return keys_are_covered(wide, wide, narrow) && keys_are_covered(narrow, wide, narrow);
}

static bool add_outcome(void *context, const struct model_outcome *outcome)
{
    struct rig_step *step = context;
    struct rig_keyspace next = {0};
    ARRAY_EACH(key, &step->before->keys) {
        ARRAY_PUSH(&next.keys, *key);
    }
    for (const struct model_touch *touch = outcome->touches;
         touch < outcome->touches + outcome->count; touch++) {
        put(step->rig, &next, (struct rig_key){touch->db, touch->key, touch->left});
    }
    step->is_guess |= outcome->is_guess;
    for (size_t i = step->after.count; i-- > 0;) {
        if (covers(&step->after.items[i], &next)) {
            ARRAY_FREE(&next.keys);
            return true;
        }
        if (covers(&next, &step->after.items[i])) {
            ARRAY_FREE(&step->after.items[i].keys);
            ARRAY_REMOVE(&step->after, i);
        }
    }
    ARRAY_PUSH(&step->after, next);
    return true;
}

static enum rig_verdict run_once(struct model_rig *rig, const struct model_call *calls,
                                 size_t count)
{
    struct rig_step step = {.rig = rig};
    struct model_world world = {get, fate, rig->request.wall.high, may_be_evicted, &step};
    rig->request.calls = calls;
    rig->request.count = count;
    rig->request.is_transaction = count > 1;
    rig->request.origin = calls[0].args;
    bool is_understood = true;
    ARRAY_EACH(keyspace, &rig->keyspaces) {
        step.before = keyspace;
        is_understood &=
            model_run(rig->model, &rig->request, &world, add_outcome, &step) == MODEL_DONE;
    }
    enum rig_verdict verdict = !is_understood          ? RIG_NOT_UNDERSTOOD
                               : step.after.count == 0 ? RIG_IMPOSSIBLE
                               : step.is_guess         ? RIG_GUESSED
                                                       : RIG_CHECKED;
    if (verdict >= RIG_GUESSED && !rig->only_asks) {
        free_keyspaces(rig->keyspaces.items, rig->keyspaces.count);
        rig->keyspaces.count = 0;
        ARRAY_EACH(keyspace, &step.after) {
            ARRAY_PUSH(&rig->keyspaces, *keyspace);
        }
    } else {
        free_keyspaces(step.after.items, step.after.count);
    }
    ARRAY_FREE(&step.after);
    return verdict;
}

static void add_name(struct model_rig *rig, struct rig_keyspace *names, struct slice name)
{
    put(rig, names, (struct rig_key){0, name, model_anything()});
}

static void add_shown_names(struct model_rig *rig, struct rig_keyspace *names,
                            const struct resp_value *reply)
{
    if (reply != NULL && reply->type == RESP_BULK) {
        add_name(rig, names, reply->text);
    }
    for (size_t i = 0; reply != NULL && i < reply->count; i++) {
        add_shown_names(rig, names, &reply->items[i]);
    }
}

enum rig_verdict model_rig_run(struct model_rig *rig, const struct model_call *calls, size_t count)
{
    if (count > 1 || !(calls->command->flags & MODEL_DATABASE)) {
        return run_once(rig, calls, count);
    }
    struct rig_keyspace names = {0};
    add_shown_names(rig, &names, calls->reply);
    ARRAY_EACH(keyspace, &rig->keyspaces) {
        ARRAY_EACH(key, &keyspace->keys) {
            add_name(rig, &names, key->name);
        }
    }
    enum rig_verdict verdict = RIG_CHECKED;
    struct model_call call = *calls;
    for (size_t i = 0; i < names.keys.count && verdict >= RIG_GUESSED; i++) {
        call.only_key = names.keys.items[i].name;
        enum rig_verdict for_key = run_once(rig, &call, 1);
        verdict = MIN(verdict, for_key);
    }
    ARRAY_FREE(&names.keys);
    return verdict;
}

static struct resp_value take_reply(struct model_rig *rig, const struct slice **words)
{
    struct slice word = *(*words)++;
    struct resp_value reply = {.type = RESP_BULK, .text = word};
    if (slice_is(word, "[")) {
        enum {
            MOST_ITEMS = 64
        };
        reply = (struct resp_value){RESP_ARRAY, SLICE(""),
                                    .items = POOL_TAKE(&rig->pool, struct resp_value, MOST_ITEMS)};
        while (!slice_is(**words, "]")) {
            cr_assert_lt(reply.count, MOST_ITEMS);
            reply.items[reply.count++] = take_reply(rig, words);
        }
        ++*words;
    } else if (slice_is(word, "nil")) {
        reply.type = RESP_NULL;
    } else if (parse_int64(word, &reply.integer)) {
        reply.type = RESP_INTEGER;
    } else if (slice_starts_with(word, "-")) {
        reply = (struct resp_value){.type = RESP_ERROR, .text = slice_skip(word, 1)};
    }
    return reply;
}

static struct model_call parse_exchange(struct model_rig *rig, struct slice text)
{
    struct words words = {0};
    cr_assert(words_split(&words, text), "%.*s", SLICE_ARGS(text));
    size_t count = 0;
    while (count < words.list.count && !slice_is(words.list.items[count], "->")) {
        count++;
    }
    const struct slice *rest = words.list.items + MIN(count + 1, words.list.count);
    struct resp_value reply =
        count < words.list.count ? take_reply(rig, &rest) : (struct resp_value){0};
    struct model_call call = call_of(rig, words.list.items, count, reply.type != 0 ? &reply : NULL);
    words_free(&words);
    return call;
}

enum rig_verdict model_rig_play(struct model_rig *rig, const char *line)
{
    struct slice rest = slice_of(line);
    bool is_transaction = slice_starts_with(rest, "MULTI; ");
    rest = slice_skip(rest, is_transaction ? strlen("MULTI; ") : 0);
    ARRAY(struct model_call) calls = {0};
    while (rest.length > 0) {
        ARRAY_PUSH(&calls, parse_exchange(rig, slice_take_until(&rest, ';')));
    }
    enum rig_verdict verdict = RIG_CHECKED;
    size_t size = is_transaction ? calls.count : 1;
    for (size_t i = 0; i < calls.count; i += size) {
        cr_assert(verdict >= RIG_GUESSED, "command %zu of '%s' is %s: %s", i, line,
                  verdict == RIG_IMPOSSIBLE ? "impossible" : "not understood",
                  model_rig_expected(rig));
        verdict = model_rig_run(rig, calls.items + i, size);
    }
    ARRAY_FREE(&calls);
    return verdict;
}

const char *model_rig_expected(const struct model_rig *rig)
{
    struct buffer text = {0};
    model_last_mismatch(rig->model, &text);
    const char *kept = textf("%s", buffer_text(&text));
    buffer_free(&text);
    return kept;
}
