/* Unions, intersections and differences, of sets and of sorted sets. */
#pragma once

#include "server/call.h"

enum set_operation {
    SET_UNION,
    SET_INTERSECTION,
    SET_DIFFERENCE,
};

enum aggregate {
    AGGREGATE_SUM,
    AGGREGATE_MIN,
    AGGREGATE_MAX,
    AGGREGATE_COUNT, /* the sum of the weights alone */
};

struct operand {
    struct view view;
    double weight;
};

struct combination {
    enum set_operation operation;
    enum value_type type; /* of the result. A sorted set may be made from sets, which score 1 */
    enum aggregate aggregate;
    size_t limit; /* stops at this many members, unless it is 0 */
    ARRAY(struct operand) operands;
};

/* By the command's name. */
enum set_operation algebra_operation_of(const struct call *call);
/* Looks up `count` keys from args[first]. False after WRONGTYPE. */
bool algebra_find_operands(struct call *call, size_t first, size_t count,
                           struct combination *combination);
/* Frees the operands. Returns NULL if the call has failed, and otherwise a new collection. */
struct value *algebra_evaluate(const struct call *call, struct combination *combination);
