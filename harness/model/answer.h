/* The reply that the model expects, and whether a recorded one agrees with it. */
#pragma once

#include "base/buffer.h"
#include "harness/model/pool.h"
#include "proto/value.h"

enum answer_kind {
    ANSWER_UNKNOWN,  /* any reply agrees */
    ANSWER_AS_SHOWN, /* the command has checked the recorded reply itself */
    ANSWER_OTHER,    /* not known, but surely not what was recorded */
    ANSWER_NIL,
    ANSWER_STATUS,
    ANSWER_ERROR,
    ANSWER_INTEGER,
    ANSWER_BULK,
    ANSWER_SCORE,
    ANSWER_LIST,
};

enum answer_shape {
    ANSWER_UNORDERED = 1 << 0,
    ANSWER_PAIRS = 1 << 1,  /* its items go in twos, which a protocol may nest */
    ANSWER_NESTED = 1 << 2, /* RESP2 nests them */
};

struct answer {
    enum answer_kind kind;
    unsigned shape;
    union {
        struct slice text;
        int64_t integer;
        double score;
        struct {
            struct answer *items;
            size_t count;
        };
    };
};

static inline struct answer answer_of_kind(enum answer_kind kind)
{
    return (struct answer){.kind = kind};
}

static inline struct answer answer_if(bool agrees)
{
    return answer_of_kind(agrees ? ANSWER_AS_SHOWN : ANSWER_OTHER);
}

static inline struct answer answer_nil(void)
{
    return answer_of_kind(ANSWER_NIL);
}

static inline struct answer answer_status(const char *text)
{
    return (struct answer){.kind = ANSWER_STATUS, .text = slice_of(text)};
}

static inline struct answer answer_ok(void)
{
    return answer_status("OK");
}

static inline struct answer answer_error(struct slice text)
{
    return (struct answer){.kind = ANSWER_ERROR, .text = text};
}

static inline struct answer answer_integer(int64_t integer)
{
    return (struct answer){.kind = ANSWER_INTEGER, .integer = integer};
}

static inline struct answer answer_count(size_t count)
{
    return answer_integer((int64_t)count);
}

static inline struct answer answer_bulk(struct slice text)
{
    return (struct answer){.kind = ANSWER_BULK, .text = text};
}

static inline struct answer answer_score(double score)
{
    return (struct answer){.kind = ANSWER_SCORE, .score = score};
}

/* An empty list, with room for `room` items. */
static inline struct answer answer_list(struct pool *pool, size_t room, unsigned shape)
{
    return (struct answer){
        .kind = ANSWER_LIST, .shape = shape, .items = POOL_TAKE(pool, struct answer, room)};
}

static inline void answer_add(struct answer *list, struct answer item)
{
    list->items[list->count++] = item;
}

struct answer answer_pair(struct pool *pool, struct answer first, struct answer second);

/* It may reorder an unordered list. It sets `is_guess` if some part was unknown. */
bool answer_agrees(struct pool *scratch, const struct answer *answer,
                   const struct resp_value *reply, bool *is_guess);
uint64_t answer_hash(const struct answer *answer);
void answer_describe(struct buffer *out, const struct answer *answer);
/* Appends a word for a finding, without the middle of a long one. */
void answer_describe_bytes(struct buffer *out, struct slice bytes);

/* The rest reads recorded replies. Each takes NULL for one that is not known. */

bool shown_integer(const struct resp_value *shown, int64_t *integer);
bool shown_score(const struct resp_value *shown, double *score);
/* Of a string or a number. */
bool shown_text(const struct resp_value *shown, struct slice *text);
/* NULL if there is no such item. */
const struct resp_value *shown_item(const struct resp_value *shown, size_t index);
/* Of a list of pairs, whether or not they are nested: the count, and an item, as if they were not.
 */
size_t shown_paired_count(const struct resp_value *shown);
const struct resp_value *shown_paired_item(const struct resp_value *shown, size_t index);

/* Of a list of names and values. */
const struct resp_value *shown_property(const struct resp_value *shown, const char *name);

static inline bool shown_is_list(const struct resp_value *shown)
{
    return shown != NULL && resp_is_aggregate(shown->type);
}
