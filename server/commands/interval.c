#include "server/commands/interval.h"

#include "base/number.h"
#include "store/sorted_set.h"

static bool parse_score(struct slice text, struct bound *bound)
{
    bound->is_open = slice_starts_with(text, "(");
    text = slice_skip(text, bound->is_open);
    return text.length == 0 || parse_double(text, &bound->score);
}

static bool parse_name(struct slice text, struct bound *bound)
{
    bound->infinity = slice_is(text, "+") - slice_is(text, "-");
    bound->is_open = slice_starts_with(text, "(");
    bound->name = slice_skip(text, text.length > 0);
    return bound->infinity != 0 || bound->is_open || slice_starts_with(text, "[");
}

bool interval_read(struct call *call, size_t at, struct interval *interval)
{
    for (size_t i = 0; i < 2 && !call->has_failed; i++) {
        struct bound *bound = &interval->bounds[i];
        if (interval->kind == BY_RANK) {
            argument_integer(call, at + i, &bound->rank);
        } else if (interval->kind == BY_SCORE && !parse_score(call->args[at + i], bound)) {
            reply_error(call, "ERR min or max is not a float");
        } else if (interval->kind == BY_NAME && !parse_name(call->args[at + i], bound)) {
            reply_error(call, "ERR min or max not valid string range item");
        }
    }
    return !call->has_failed;
}

struct cut {
    enum interval_kind kind;
    const struct bound *bound;
    bool is_after_equals;
};

static bool lies_before(const struct member *member, const void *target)
{
    const struct cut *cut = target;
    const struct bound *bound = cut->bound;
    int order = cut->kind == BY_SCORE  ? COMPARE(member->score, bound->score)
                : bound->infinity != 0 ? -bound->infinity
                                       : slice_compare(member->name, bound->name);
    return order < 0 || (order == 0 && cut->is_after_equals);
}

struct range interval_ranks(const struct interval *interval, struct view view)
{
    size_t size = view_count(view);
    if (size == 0) {
        return (struct range){0};
    }
    if (interval->kind == BY_RANK) {
        struct range range =
            range_of_items(interval->bounds[0].rank, interval->bounds[1].rank, size);
        range.first = interval->is_reversed ? size - range.first - range.count : range.first;
        return range;
    }
    const struct bound *low = &interval->bounds[interval->is_reversed];
    const struct bound *high = &interval->bounds[!interval->is_reversed];
    size_t first = sorted_set_partition(view.value, lies_before,
                                        &(struct cut){interval->kind, low, low->is_open});
    size_t end = sorted_set_partition(view.value, lies_before,
                                      &(struct cut){interval->kind, high, !high->is_open});
    return first < end ? (struct range){first, end - first} : (struct range){0};
}
