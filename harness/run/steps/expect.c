#include "harness/run/steps/expect.h"

#include "base/number.h"
#include "harness/history/describe.h"

static bool is_value(const struct resp_value *reply)
{
    return !resp_is_aggregate(reply->type) && reply->type != RESP_NULL && reply->type != RESP_ERROR;
}

static bool items_hold(const struct expectation *list, const struct resp_value *reply)
{
    if (!resp_is_aggregate(reply->type) || reply->count != list->count) {
        return false;
    }
    for (size_t i = 0; i < list->count; i++) {
        if (!expectation_holds(&list->items[i], &reply->items[i])) {
            return false;
        }
    }
    return true;
}

static bool any_holds(const struct expectation *choice, const struct resp_value *reply)
{
    for (size_t i = 0; i < choice->count; i++) {
        if (expectation_holds(&choice->items[i], reply)) {
            return true;
        }
    }
    return false;
}

static bool contains(const struct resp_value *reply, struct slice text)
{
    for (size_t i = 0; i < reply->count; i++) {
        if (contains(&reply->items[i], text)) {
            return true;
        }
    }
    return is_value(reply) &&
           memmem(reply->text.data, reply->text.length, text.data, text.length) != NULL;
}

static bool is_in_range(const struct expectation *range, const struct resp_value *reply)
{
    double number;
    return is_value(reply) && parse_double(reply->text, &number) && number >= range->min &&
           number <= range->max;
}

bool expectation_holds(const struct expectation *expectation, const struct resp_value *reply)
{
    switch (expectation->kind) {
    case EXPECT_NOTHING:
        return reply->type != RESP_ERROR;
    case EXPECT_TEXT:
        return is_value(reply) && slice_equal(reply->text, expectation->text);
    case EXPECT_NULL:
        return reply->type == RESP_NULL;
    case EXPECT_LIST:
        return items_hold(expectation, reply);
    case EXPECT_ERROR:
        return reply->type == RESP_ERROR &&
               slice_equal(slice_head(reply->text, expectation->text.length), expectation->text);
    case EXPECT_RANGE:
        return is_in_range(expectation, reply);
    case EXPECT_CONTAINS:
        return contains(reply, expectation->text);
    case EXPECT_ANY:
        return any_holds(expectation, reply);
    case EXPECT_NOT:
        /* A mistyped command must not pass for "anything else". */
        return !expectation_holds(expectation->items, reply) &&
               (reply->type != RESP_ERROR || expectation->items->kind == EXPECT_ERROR);
    }
    return false;
}

void expectation_describe_difference(struct buffer *out, const struct expectation *expectation,
                                     const struct resp_value *reply)
{
    size_t item = 0;
    if (expectation->kind == EXPECT_LIST && resp_is_aggregate(reply->type) &&
        reply->count == expectation->count) {
        while (expectation_holds(&expectation->items[item], &reply->items[item])) {
            item++;
        }
        buffer_printf(out, "\n  item %zu:   ", item + 1);
        describe_reply(out, &reply->items[item]);
        expectation_describe_difference(out, &expectation->items[item], &reply->items[item]);
    } else if (expectation->kind == EXPECT_TEXT && is_value(reply) && describe_cuts(reply->text)) {
        buffer_printf(out, "\n  byte %zu differs: ",
                      describe_common_length(reply->text, expectation->text) + 1);
        describe_bytes_unlike(out, reply->text, expectation->text);
        buffer_append_text(out, ", not ");
        describe_bytes_unlike(out, expectation->text, reply->text);
    }
}
