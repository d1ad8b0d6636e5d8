/* DUMP and RESTORE. A payload gives its type, and its contents if they are plainly encoded. */
#include <math.h>

#include "base/number.h"
#include "harness/model/commands/groups.h"

enum {
    FOOTER_SIZE = 10, /* a version and a checksum */
    PLAIN_STRING = 0,
    PLAIN_LIST = 1,
    PLAIN_SET = 2,
    TEXT_SORTED_SET = 3,
    PLAIN_HASH = 4,
    PLAIN_SORTED_SET = 5,
};

static enum model_type type_of_encoding(uint64_t encoding)
{
    static const enum model_type types[] = {
        [PLAIN_STRING] = MODEL_STRING,
        [PLAIN_LIST] = MODEL_LIST,
        [PLAIN_SET] = MODEL_SET,
        [TEXT_SORTED_SET] = MODEL_SORTED_SET,
        [PLAIN_HASH] = MODEL_HASH,
        [PLAIN_SORTED_SET] = MODEL_SORTED_SET,
        [9] = MODEL_HASH,
        [10] = MODEL_LIST,
        [11] = MODEL_SET,
        [12] = MODEL_SORTED_SET,
        [13] = MODEL_HASH,
        [14] = MODEL_LIST,
        [15] = MODEL_STREAM,
        [16] = MODEL_HASH,
        [17] = MODEL_SORTED_SET,
        [18] = MODEL_LIST,
        [19] = MODEL_STREAM,
        [20] = MODEL_SET,
        [21] = MODEL_STREAM,
        [22] = MODEL_HASH,
        [23] = MODEL_HASH,
        [24] = MODEL_HASH,
        [25] = MODEL_HASH,
        [26] = MODEL_STREAM,
        [27] = MODEL_STREAM,
    };
    return encoding < COUNT_OF(types) ? types[encoding] : MODEL_ANY_TYPE;
}

/* Once it has failed, it gives zeroes and empty strings. */
struct payload {
    struct slice rest;
    bool has_failed;
};

static struct slice read_bytes(struct payload *payload, uint64_t count)
{
    payload->has_failed |= count > payload->rest.length;
    struct slice bytes = slice_head(payload->rest, payload->has_failed ? 0 : count);
    payload->rest = slice_skip(payload->rest, bytes.length);
    return bytes;
}

static uint64_t read_little_endian(struct payload *payload, size_t size)
{
    struct slice bytes = read_bytes(payload, size);
    uint64_t number = 0;
    for (size_t i = bytes.length; i > 0; i--) {
        number = number << 8 | (unsigned char)bytes.data[i - 1];
    }
    return number;
}

/* Its first byte has been read. */
static uint64_t read_length(struct payload *payload, uint64_t first)
{
    if (first == 0x80) {
        return __builtin_bswap32((uint32_t)read_little_endian(payload, 4));
    }
    payload->has_failed |= first > 0x80;
    return first < 0x40 ? first : (first & 0x3f) << 8 | read_little_endian(payload, 1);
}

static struct slice read_string(struct pool *pool, struct payload *payload)
{
    uint64_t first = read_little_endian(payload, 1);
    if (first < 0xc0 || first > 0xc2) {
        return read_bytes(payload, read_length(payload, first));
    }
    size_t size = (size_t)1 << (first - 0xc0);
    int64_t sign = INT64_C(1) << (8 * size - 1);
    char digits[NUMBER_TEXT_SIZE];
    int64_t number = ((int64_t)read_little_endian(payload, size) ^ sign) - sign;
    return pool_copy(pool, format_int64(digits, number));
}

static struct model_elements read_elements(struct pool *pool, struct payload *payload,
                                           uint64_t encoding)
{
    struct model_elements elements = {0};
    uint64_t count = read_length(payload, read_little_endian(payload, 1));
    for (uint64_t i = 0; i < count && !payload->has_failed; i++) {
        struct slice name = read_string(pool, payload);
        if (encoding == PLAIN_LIST) {
            elements.items =
                rope_insert(pool, elements.items, i, element_new(pool, name, SLICE(""), 0));
        } else if (encoding == PLAIN_SET) {
            members_add(pool, &elements, name);
        } else if (encoding == PLAIN_HASH) {
            fields_put(pool, &elements, name, read_string(pool, payload));
        } else {
            uint64_t bits = read_little_endian(payload, sizeof bits);
            double score;
            memcpy(&score, &bits, sizeof score);
            payload->has_failed |= isnan(score);
            scores_put(pool, &elements, name, payload->has_failed ? 0 : score);
        }
    }
    return elements;
}

static const struct model_value *read_payload(struct execution *run, struct slice bytes,
                                              struct model_deadline deadline)
{
    struct payload payload = {bytes, false};
    uint64_t encoding = read_little_endian(&payload, 1);
    enum model_type type = type_of_encoding(encoding);
    const struct model_value *value = NULL;
    if (encoding == PLAIN_STRING) {
        value = value_string(run, read_string(run->kept, &payload), deadline);
    } else if (encoding <= PLAIN_SORTED_SET && encoding != TEXT_SORTED_SET) {
        struct model_elements elements = read_elements(run->kept, &payload, encoding);
        value = value_collection(run, type, &elements, deadline);
    }
    bool is_read = value != NULL && !payload.has_failed && payload.rest.length == FOOTER_SIZE;
    return is_read ? value : value_opaque(run, type, false, deadline);
}

static struct answer run_dump(struct execution *run)
{
    struct key *key = key_named(run, take_last_arg(run));
    struct slice bytes;
    if (!key_exists(key)) {
        return answer_nil();
    }
    if (!shown_text(run->shown, &bytes)) {
        return answer_of_kind(run->shown != NULL ? ANSWER_OTHER : ANSWER_UNKNOWN);
    }
    const struct model_value *value = key_value(key);
    const struct model_value *dumped = read_payload(run, bytes, value->deadline);
    /* A payload may hold due fields, and the plain encoding has no room for their deadlines. */
    if (value->type == MODEL_HASH && !value->is_opaque &&
        (value->elements->deadlines != NULL || value->elements->unreaped > 0)) {
        return answer_if(dumped->type == MODEL_HASH || dumped->type == MODEL_ANY_TYPE);
    }
    return answer_if(model_value_matches(value, dumped, -FAR_AWAY - 1));
}

enum {
    REPLACES = 1 << 0,
    IS_ABSOLUTE = 1 << 1,
};

static struct answer run_restore(struct execution *run)
{
    struct slice name = take_arg(run);
    int64_t ms = take_at_least(run, 0);
    struct slice payload = take_arg(run);
    unsigned options = 0;
    while (args_remain(run)) {
        options |= take_flags(run, "replace absttl");
        if (take_flag(run, "idletime freq") == 0) {
            break;
        }
        take_at_least(run, 0);
    }
    take_end(run);
    struct expiry expiry = ms == 0
                               ? EXPIRY_NOT_STATED
                               : expiry_at(run, ms, options & IS_ABSOLUTE ? SINCE_EPOCH : IN_MS);
    struct key *key = key_named(run, name);
    if (key_exists(key) && !(options & REPLACES)) {
        stop_with_error(run, "BUSYKEY Target key name already exists.");
    }
    if (choose_whether(run, run->shown == NULL && !run->attempt->request->is_replicated, true)) {
        stop_rejected(run, "ERR DUMP payload version or checksum are wrong");
    }
    key_write(key, read_payload(run, payload, DEADLINE_NONE));
    key_expire(run, key, &expiry);
    return answer_ok();
}

#define RESTORE_SYNTAX "key milliseconds payload [REPLACE] [ABSTTL] [IDLETIME seconds|FREQ count]"

static const struct model_command rows[] = {
    {"dump", "key", MODEL_ANY_TYPE, 0, run_dump, 0},
    {"restore", RESTORE_SYNTAX, MODEL_ANY_TYPE, MODEL_WRITES | MODEL_TIMED, run_restore, 0},
    {"restore-asking", RESTORE_SYNTAX, MODEL_ANY_TYPE, MODEL_WRITES | MODEL_TIMED, run_restore, 0},
};

MODEL_GROUP(model_dumps, rows);
