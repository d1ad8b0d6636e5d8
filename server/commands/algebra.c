#include "server/commands/algebra.h"

#include <math.h>

#include "server/commands/collection.h"
#include "store/set.h"
#include "store/sorted_set.h"

enum set_operation algebra_operation_of(const struct call *call)
{
    struct slice name = slice_of(call->command->name + 1);
    return slice_starts_with(name, "union")   ? SET_UNION
           : slice_starts_with(name, "inter") ? SET_INTERSECTION
                                              : SET_DIFFERENCE;
}

bool algebra_find_operands(struct call *call, size_t first, size_t count,
                           struct combination *combination)
{
    for (size_t i = first; i < first + count; i++) {
        const struct entry *entry = keyspace_find(call->access, call->args[i]);
        if (entry != NULL && entry_type(entry) != VALUE_SET &&
            entry_type(entry) != combination->type) {
            reply_wrong_type(call);
            return false;
        }
        ARRAY_PUSH(&combination->operands, (struct operand){keyspace_view(call->access, entry), 1});
    }
    return true;
}

/* Infinities that cancel out give 0. */
static double number_or_zero(double score)
{
    return isnan(score) ? 0 : score;
}

static double score_in(const struct combination *combination, const struct operand *operand,
                       const struct member *member)
{
    bool is_plain =
        operand->view.value->ops->type == VALUE_SET || combination->aggregate == AGGREGATE_COUNT;
    return number_or_zero((is_plain ? 1 : member->score) * operand->weight);
}

static double aggregate(enum aggregate how, double a, double b)
{
    return how == AGGREGATE_MIN   ? MIN(a, b)
           : how == AGGREGATE_MAX ? MAX(a, b)
                                  : number_or_zero(a + b);
}

/* Whether a member of `source` is in an intersection or a difference, and with what score. */
static bool survives(const struct combination *combination, const struct operand *source,
                     const struct member *member, double *score)
{
    *score = score_in(combination, source, member);
    ARRAY_EACH(operand, &combination->operands) {
        struct member other;
        if (operand == source) {
            continue;
        }
        if (!view_find(operand->view, member->name, &other)) {
            if (combination->operation == SET_INTERSECTION) {
                return false;
            }
        } else if (combination->operation == SET_DIFFERENCE) {
            return false;
        } else {
            *score =
                aggregate(combination->aggregate, *score, score_in(combination, operand, &other));
        }
    }
    return true;
}

static void add(const struct call *call, struct value *result, struct slice name, double score)
{
    if (result->ops->type == VALUE_SET) {
        set_add(result, name, call_limits(call));
    } else {
        sorted_set_put(result, name, score, call_limits(call));
    }
}

static void unite(const struct call *call, const struct combination *combination,
                  struct value *result)
{
    ARRAY_EACH(operand, &combination->operands) {
        struct member_walk walk = view_walk(operand->view);
        for (struct member member, seen; member_walk_next(&walk, &member);) {
            double score = score_in(combination, operand, &member);
            if (view_find(view_of_stored(result), member.name, &seen)) {
                score = aggregate(combination->aggregate, seen.score, score);
            }
            add(call, result, member.name, score);
        }
    }
}

static void filter(const struct call *call, const struct combination *combination,
                   struct value *result)
{
    const struct operand *source = combination->operands.items;
    ARRAY_EACH(operand, &combination->operands) {
        if (combination->operation == SET_INTERSECTION &&
            view_count(operand->view) < view_count(source->view)) {
            source = operand;
        }
    }
    size_t limit = combination->limit == 0 ? SIZE_MAX : combination->limit;
    struct member_walk walk = view_walk(source->view);
    for (struct member member; value_count(result) < limit && member_walk_next(&walk, &member);) {
        double score;
        if (survives(combination, source, &member, &score)) {
            add(call, result, member.name, score);
        }
    }
}

struct value *algebra_evaluate(const struct call *call, struct combination *combination)
{
    struct value *result = NULL;
    if (!call->has_failed && combination->operands.items != NULL) {
        result = collection_new(call, combination->type);
        (combination->operation == SET_UNION ? unite : filter)(call, combination, result);
    }
    ARRAY_FREE(&combination->operands);
    return result;
}
