#include "harness/model/answer.h"

#include "base/number.h"
#include "base/words.h"
#include "harness/model/rope.h"
#include "harness/model/text.h"

enum {
    MOST_BYTES = 48,
    MOST_ITEMS = 10,
};

struct answer answer_pair(struct pool *pool, struct answer first, struct answer second)
{
    struct answer pair = answer_list(pool, 2, 0);
    answer_add(&pair, first);
    answer_add(&pair, second);
    return pair;
}

bool shown_text(const struct resp_value *shown, struct slice *text)
{
    if (shown == NULL || shown->type == RESP_NULL || shown->type == RESP_ERROR ||
        resp_is_aggregate(shown->type)) {
        return false;
    }
    *text = shown->text;
    return true;
}

bool shown_integer(const struct resp_value *shown, int64_t *integer)
{
    struct slice text;
    if (shown != NULL && (shown->type == RESP_INTEGER || shown->type == RESP_BOOLEAN)) {
        *integer = shown->integer;
        return true;
    }
    return shown_text(shown, &text) && parse_int64(text, integer);
}

bool shown_score(const struct resp_value *shown, double *score)
{
    struct slice text;
    return shown_text(shown, &text) && parse_double(text, score);
}

const struct resp_value *shown_item(const struct resp_value *shown, size_t index)
{
    return shown_is_list(shown) && index < shown->count ? &shown->items[index] : NULL;
}

const struct resp_value *shown_property(const struct resp_value *shown, const char *name)
{
    for (size_t i = 0; shown_item(shown, i + 1) != NULL; i += 2) {
        if (slice_is(shown->items[i].text, name)) {
            return &shown->items[i + 1];
        }
    }
    return NULL;
}

static bool is_nested(const struct resp_value *shown)
{
    return shown_is_list(shown_item(shown, 0));
}

size_t shown_paired_count(const struct resp_value *shown)
{
    return shown_is_list(shown) ? shown->count * (is_nested(shown) ? 2 : 1) : 0;
}

const struct resp_value *shown_paired_item(const struct resp_value *shown, size_t index)
{
    if (!is_nested(shown)) {
        return shown_item(shown, index);
    }
    const struct resp_value *pair = shown_item(shown, index / 2);
    return pair != NULL && pair->count == 2 ? &pair->items[index % 2] : NULL;
}

static int compare_answers(const void *a, const void *b)
{
    return slice_compare(((const struct answer *)a)->text, ((const struct answer *)b)->text);
}

static int compare_replies(const void *a, const void *b)
{
    return slice_compare(((const struct resp_value *)a)->text,
                         ((const struct resp_value *)b)->text);
}

static bool items_agree(struct pool *scratch, const struct answer *list,
                        const struct resp_value *reply, bool *is_guess)
{
    bool has_pairs = list->shape & ANSWER_PAIRS;
    if (!shown_is_list(reply) ||
        list->count != (has_pairs ? shown_paired_count(reply) : reply->count)) {
        return false;
    }
    const struct resp_value *items = reply->items;
    if (list->shape != 0 && list->count > 0) {
        struct resp_value *flat = POOL_TAKE(scratch, struct resp_value, list->count);
        for (size_t i = 0; i < list->count; i++) {
            const struct resp_value *item = has_pairs ? shown_paired_item(reply, i) : &items[i];
            if (item == NULL) {
                return false;
            }
            flat[i] = *item;
        }
        if (list->shape & ANSWER_UNORDERED) {
            size_t group = has_pairs ? 2 : 1;
            qsort(flat, list->count / group, group * sizeof *flat, compare_replies);
            qsort(list->items, list->count / group, group * sizeof *list->items, compare_answers);
        }
        items = flat;
    }
    for (size_t i = 0; i < list->count; i++) {
        if (!answer_agrees(scratch, &list->items[i], &items[i], is_guess)) {
            return false;
        }
    }
    return true;
}

/* A history does not keep every distinction of type, so scalars agree by what they spell. */
bool answer_agrees(struct pool *scratch, const struct answer *answer,
                   const struct resp_value *reply, bool *is_guess)
{
    struct slice text;
    int64_t integer;
    double score;
    switch (answer->kind) {
    case ANSWER_UNKNOWN:
        *is_guess = true;
        return true;
    case ANSWER_AS_SHOWN:
        return true;
    case ANSWER_OTHER:
        return false;
    case ANSWER_NIL:
        return reply->type == RESP_NULL;
    case ANSWER_ERROR:
        return reply->type == RESP_ERROR;
    case ANSWER_INTEGER:
        return shown_integer(reply, &integer) && integer == answer->integer;
    case ANSWER_SCORE:
        return shown_score(reply, &score) && score == answer->score;
    case ANSWER_LIST:
        return items_agree(scratch, answer, reply, is_guess);
    default:
        return shown_text(reply, &text) && text_is_alike(text, answer->text);
    }
}

static uint64_t hash_items(const struct answer *list)
{
    uint64_t hash = 0;
    size_t group = list->shape & ANSWER_PAIRS ? 2 : 1;
    for (size_t i = 0; i + group <= list->count; i += group) {
        uint64_t item = answer_hash(&list->items[i]);
        item = group == 2 ? hash_mix(item, answer_hash(&list->items[i + 1])) : item;
        hash = list->shape & ANSWER_UNORDERED ? hash + item : hash_mix(hash, item);
    }
    return hash;
}

uint64_t answer_hash(const struct answer *answer)
{
    switch (answer->kind) {
    case ANSWER_STATUS:
    case ANSWER_BULK:
        return text_hash(answer->kind, answer->text);
    case ANSWER_INTEGER:
    case ANSWER_SCORE:
        return hash_mix(answer->kind, (uint64_t)answer->integer);
    case ANSWER_LIST:
        return hash_mix(answer->kind, hash_items(answer));
    default:
        return answer->kind;
    }
}

void answer_describe_bytes(struct buffer *out, struct slice bytes)
{
    if (bytes.length <= MOST_BYTES) {
        append_word(out, bytes);
        return;
    }
    append_word(out, slice_head(bytes, MOST_BYTES / 2));
    buffer_append_text(out, "...");
    append_word(out, slice_skip(bytes, bytes.length - MOST_BYTES / 2));
}

void answer_describe(struct buffer *out, const struct answer *answer)
{
    char digits[NUMBER_TEXT_SIZE];
    switch (answer->kind) {
    case ANSWER_UNKNOWN:
    case ANSWER_AS_SHOWN:
        buffer_append_text(out, "anything");
        break;
    case ANSWER_OTHER:
        buffer_append_text(out, "something else");
        break;
    case ANSWER_NIL:
        buffer_append_text(out, "nil");
        break;
    case ANSWER_ERROR:
        buffer_append_text(out, "the error ");
        append_printable(out, slice_head(answer->text, 2 * MOST_BYTES));
        break;
    case ANSWER_INTEGER:
        buffer_append(out, format_int64(digits, answer->integer));
        break;
    case ANSWER_SCORE:
        buffer_append(out, format_double(digits, answer->score));
        break;
    case ANSWER_LIST:
        buffer_append_byte(out, '[');
        for (size_t i = 0; i < MIN(answer->count, MOST_ITEMS); i++) {
            buffer_append_text(out, i > 0 ? ", " : "");
            answer_describe(out, &answer->items[i]);
        }
        buffer_append_text(out, answer->count > MOST_ITEMS ? ", ...]" : "]");
        break;
    default:
        answer_describe_bytes(out, answer->text);
    }
}
