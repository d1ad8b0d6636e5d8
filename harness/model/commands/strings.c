/* Commands on strings. */
#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

#include "harness/model/commands/groups.h"

/* A few bytes of a command could otherwise make the model take half a gigabyte. */
#define LONGEST_STRING MIB

enum {
    DIGEST_LENGTH = 16
};

enum condition {
    IF_ABSENT = 1 << 0,
    IF_PRESENT = 1 << 1,
    IF_EQUAL = 1 << 2,
    IF_UNEQUAL = 1 << 3,
    IF_DIGEST_EQUAL = 1 << 4,
    IF_DIGEST_UNEQUAL = 1 << 5,
};

#define CONDITIONS "nx xx ifeq ifne ifdeq ifdne"

struct answer string_show(struct execution *run, struct key *key, const struct resp_value *shown)
{
    struct slice text;
    if (!key_is_opaque(key)) {
        return key_exists(key) ? answer_bulk(key_value(key)->bytes) : answer_nil();
    }
    if (!shown_text(shown, &text)) {
        return answer_of_kind(shown != NULL ? ANSWER_OTHER : ANSWER_UNKNOWN);
    }
    run->attempt->is_guess = true;
    key_narrow(key, value_string(run, text, key_deadline(key)));
    return answer_bulk(text);
}

void string_update(struct execution *run, struct key *key, struct slice bytes)
{
    key_write(key, value_string(run, bytes, key_deadline(key)));
}

struct slice string_of(const struct key *key)
{
    return key_exists(key) ? key_value(key)->bytes : SLICE("");
}

char *string_edit(struct execution *run, struct key *key, uint64_t least_length)
{
    struct slice old = string_of(key);
    size_t length = MAX(old.length, least_length);
    if (length > LONGEST_STRING) {
        stop_opaque(run);
    }
    char *bytes = memcpy(pool_take(run->kept, length), old.data, old.length);
    memset(bytes + old.length, 0, length - old.length);
    string_update(run, key, (struct slice){bytes, length});
    return bytes;
}

static struct slice digest_of(struct execution *run, struct slice bytes)
{
    char *digest = pool_take(run->scratch, DIGEST_LENGTH + 1);
    snprintf(digest, DIGEST_LENGTH + 1, "%016" PRIx64, XXH3_64bits(bytes.data, bytes.length));
    return slice_of(digest);
}

static bool condition_holds(struct execution *run, struct key *key, unsigned condition,
                            struct slice operand)
{
    if (!key_exists(key)) {
        return !(condition & (IF_PRESENT | IF_EQUAL | IF_DIGEST_EQUAL));
    }
    if (condition < IF_EQUAL) {
        return condition != IF_ABSENT;
    }
    key_typed(run, key->touch.key);
    bool is_equal;
    if (key_is_opaque(key)) {
        is_equal = choose(run, 2);
        if (is_equal && condition < IF_DIGEST_EQUAL) {
            key_narrow(key, value_string(run, operand, key_deadline(key)));
        }
    } else if (condition >= IF_DIGEST_EQUAL) {
        is_equal = slice_is(operand, digest_of(run, string_of(key)).data);
    } else {
        is_equal = slice_equal(operand, string_of(key));
    }
    return is_equal == ((condition & (IF_EQUAL | IF_DIGEST_EQUAL)) != 0);
}

struct set_options {
    unsigned condition;
    struct slice operand;
    bool shows_old;
    struct expiry expiry;
};

static struct set_options take_set_options(struct execution *run)
{
    struct set_options options = {.expiry = EXPIRY_NOT_STATED};
    while (args_remain(run)) {
        if (take_expiry_option(run, &options.expiry, 1)) {
            continue;
        }
        if (take_word(run, "get")) {
            options.shows_old = true;
            continue;
        }
        unsigned condition = take_flag(run, CONDITIONS);
        if (condition == 0 || (options.condition & ~condition) != 0) {
            stop_not_understood(run);
        }
        allow_error(run, options.condition >= IF_EQUAL);
        options.condition = condition;
        options.operand = condition >= IF_EQUAL ? take_arg(run) : options.operand;
    }
    allow_error(
        run, options.expiry.kind == EXPIRY_PERSIST ||
                 (options.condition >= IF_DIGEST_EQUAL && options.operand.length != DIGEST_LENGTH));
    return options;
}

static void store(struct execution *run, struct key *key, struct slice bytes,
                  const struct expiry *expiry)
{
    bool keeps = expiry->kind == EXPIRY_KEEP;
    key_write(key, value_string(run, bytes, keeps ? key_deadline(key) : expiry->deadline));
    key->is_settled = keeps;
}

static struct answer run_set(struct execution *run)
{
    struct slice name = take_arg(run);
    struct slice bytes = take_arg(run);
    struct set_options options = take_set_options(run);
    options.shows_old |= run->variant;
    struct key *key = options.shows_old ? key_typed(run, name) : key_named(run, name);
    struct answer old = options.shows_old ? string_show(run, key, run->shown) : answer_nil();
    if (!condition_holds(run, key, options.condition, options.operand)) {
        return old;
    }
    store(run, key, bytes, &options.expiry);
    return options.shows_old ? old : answer_ok();
}

static struct answer run_setex(struct execution *run)
{
    struct slice name = take_arg(run);
    struct expiry expiry = take_expiry(run, run->variant, 1);
    struct slice bytes = take_last_arg(run);
    store(run, key_named(run, name), bytes, &expiry);
    return answer_ok();
}

static bool store_all(struct execution *run, struct args pairs, const struct set_options *options)
{
    for (size_t i = 0; options->condition != 0 && i < pairs.count; i += 2) {
        if (key_exists(key_named(run, pairs.items[i])) != (options->condition == IF_PRESENT)) {
            return false;
        }
    }
    for (size_t i = 0; i < pairs.count; i += 2) {
        store(run, key_named(run, pairs.items[i]), pairs.items[i + 1], &options->expiry);
    }
    return true;
}

static struct answer run_mset(struct execution *run)
{
    struct set_options options = {.condition = run->variant, .expiry = EXPIRY_NOT_STATED};
    bool is_stored = store_all(run, take_rest(run, 2), &options);
    return options.condition != 0 ? answer_integer(is_stored) : answer_ok();
}

static struct answer run_msetex(struct execution *run)
{
    struct args pairs = take_counted(run, 2);
    struct set_options options = take_set_options(run);
    if (options.condition > IF_PRESENT || options.shows_old) {
        stop_not_understood(run);
    }
    return answer_integer(store_all(run, pairs, &options));
}

static struct answer run_get(struct execution *run)
{
    return string_show(run, key_typed(run, take_last_arg(run)), run->shown);
}

static struct answer run_mget(struct execution *run)
{
    struct args names = take_rest(run, 1);
    struct answer list = answer_list(run->scratch, names.count, 0);
    for (size_t i = 0; i < names.count; i++) {
        struct key *key = key_named(run, names.items[i]);
        const struct resp_value *shown = shown_item(run->shown, i);
        bool is_string = key_has_type(run, key, MODEL_STRING);
        answer_add(&list, is_string ? string_show(run, key, shown) : answer_nil());
        /* Going on would try every fate of the other keys in vain. */
        if (shown != NULL && is_string == (shown->type == RESP_NULL)) {
            break;
        }
    }
    return list;
}

static struct answer run_getex(struct execution *run)
{
    struct key *key = key_typed(run, take_arg(run));
    /* Servers differ in how far they read before they look for the key. */
    if (!key_exists(key) && (run->shown == NULL || run->shown->type != RESP_ERROR)) {
        return answer_nil();
    }
    struct expiry expiry = EXPIRY_NOT_STATED;
    take_expiry_option(run, &expiry, 1);
    take_end(run);
    allow_error(run, expiry.kind == EXPIRY_KEEP);
    if (!key_exists(key)) {
        return answer_nil();
    }
    struct answer old = string_show(run, key, run->shown);
    if (expiry.kind == EXPIRY_AT ||
        (expiry.kind == EXPIRY_PERSIST && key_deadline(key).ms.low != NO_DEADLINE)) {
        key_expire(run, key, &expiry);
    }
    return old;
}

static struct answer run_getdel(struct execution *run)
{
    struct key *key = key_typed(run, take_last_arg(run));
    struct answer old = string_show(run, key, run->shown);
    if (key_exists(key)) {
        key_write(key, NULL);
    }
    return old;
}

static struct answer run_delex(struct execution *run)
{
    struct slice name = take_arg(run);
    unsigned condition = run->variant != 0 ? run->variant : take_flag(run, CONDITIONS);
    struct slice operand = condition != 0 ? take_arg(run) : SLICE("");
    take_end(run);
    struct key *key = key_named(run, name);
    bool deletes = key_exists(key) && condition_holds(run, key, condition, operand);
    if (deletes) {
        key_write(key, NULL);
    }
    return answer_integer(deletes);
}

static struct answer run_digest(struct execution *run)
{
    struct key *key = key_known(run, take_last_arg(run));
    return key_exists(key) ? answer_bulk(digest_of(run, string_of(key))) : answer_nil();
}

static struct answer run_strlen(struct execution *run)
{
    return answer_count(string_of(key_known(run, take_last_arg(run))).length);
}

static struct answer overwrite(struct execution *run, struct key *key, uint64_t offset,
                               struct slice bytes)
{
    memcpy(string_edit(run, key, offset + bytes.length) + offset, bytes.data, bytes.length);
    return answer_count(MAX(offset + bytes.length, string_of(key).length));
}

static struct answer run_append(struct execution *run)
{
    struct key *key = key_known(run, take_arg(run));
    return overwrite(run, key, string_of(key).length, take_last_arg(run));
}

static struct answer run_setrange(struct execution *run)
{
    struct slice name = take_arg(run);
    uint64_t offset = (uint64_t)take_at_least(run, 0);
    struct slice bytes = take_last_arg(run);
    struct key *key = key_known(run, name);
    return bytes.length > 0 ? overwrite(run, key, offset, bytes)
                            : answer_count(string_of(key).length);
}

struct places string_places(int64_t first, int64_t last, size_t size)
{
    if (first < 0 && last < 0 && first > last) {
        return (struct places){0};
    }
    return places_between(first, last < -(int64_t)size ? 0 : last, size);
}

static struct answer run_getrange(struct execution *run)
{
    struct slice name = take_arg(run);
    int64_t first = take_integer(run);
    int64_t last = take_integer(run);
    struct slice bytes = string_of(key_known(run, name));
    struct places places = string_places(first, last, bytes.length);
    return answer_bulk(slice_skip(slice_head(bytes, places.end), places.start));
}

#define SETS (MODEL_WRITES | MODEL_TIMED)

static const struct model_command rows[] = {
    {"set",
     "key value [NX|XX|IFEQ old|IFNE old|IFDEQ digest|IFDNE digest] [GET] [" EXPIRY_SYNTAX
     "|KEEPTTL]",
     MODEL_STRING, SETS, run_set, false},
    {"getset", "key value", MODEL_STRING, MODEL_WRITES, run_set, true},
    {"setex", "key seconds value", MODEL_STRING, SETS, run_setex, IN_SECONDS},
    {"psetex", "key milliseconds value", MODEL_STRING, SETS, run_setex, IN_MS},
    {"setnx", "key value", MODEL_STRING, MODEL_WRITES, run_mset, IF_ABSENT},
    {"mset", "key value [key value ...]", MODEL_STRING, MODEL_WRITES, run_mset, 0},
    {"msetnx", "key value [key value ...]", MODEL_STRING, MODEL_WRITES, run_mset, IF_ABSENT},
    {"msetex", "numkeys key value [key value ...] [NX|XX] [" EXPIRY_SYNTAX "|KEEPTTL]",
     MODEL_STRING, SETS, run_msetex, 0},
    {"get", "key", MODEL_STRING, 0, run_get, 0},
    {"mget", "key [key ...]", MODEL_STRING, 0, run_mget, 0},
    {"getex", "key [" EXPIRY_SYNTAX "|PERSIST]", MODEL_STRING, SETS, run_getex, 0},
    {"getdel", "key", MODEL_STRING, MODEL_WRITES, run_getdel, 0},
    {"delex", "key [IFEQ value|IFNE value|IFDEQ digest|IFDNE digest]", MODEL_STRING, MODEL_WRITES,
     run_delex, 0},
    {"delifeq", "key value", MODEL_STRING, MODEL_WRITES, run_delex, IF_EQUAL},
    {"digest", "key", MODEL_STRING, 0, run_digest, 0},
    {"strlen", "key", MODEL_STRING, 0, run_strlen, 0},
    {"append", "key value", MODEL_STRING, MODEL_WRITES, run_append, 0},
    {"setrange", "key offset value", MODEL_STRING, MODEL_WRITES, run_setrange, 0},
    {"getrange", "key start end", MODEL_STRING, 0, run_getrange, 0},
    {"substr", "key start end", MODEL_STRING, 0, run_getrange, 0},
};

MODEL_GROUP(model_strings, rows);
