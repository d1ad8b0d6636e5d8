/* Reads the arguments of a command. */
#include "base/number.h"
#include "harness/model/execution.h"

unsigned take_flag(struct execution *run, const char *words)
{
    unsigned flag = args_remain(run) ? slice_flag(run->call->args[run->next], words) : 0;
    run->next += flag != 0;
    return flag;
}

unsigned take_flags(struct execution *run, const char *words)
{
    unsigned flags = 0;
    for (unsigned flag; (flag = take_flag(run, words)) != 0;) {
        flags |= flag;
    }
    return flags;
}

bool take_either(struct execution *run, const char *first, const char *second)
{
    struct slice word = take_arg(run);
    if (!slice_is(word, first) && !slice_is(word, second)) {
        stop_rejected(run, ERROR_SYNTAX);
    }
    return slice_is(word, second);
}

int64_t take_integer(struct execution *run)
{
    int64_t integer;
    if (!parse_int64(take_arg(run), &integer)) {
        stop_rejected(run, ERROR_NOT_INTEGER);
    }
    return integer;
}

int64_t take_at_least(struct execution *run, int64_t least)
{
    int64_t integer = take_integer(run);
    if (integer < least) {
        stop_rejected(run, "ERR value is out of range");
    }
    return integer;
}

double take_score(struct execution *run)
{
    double score;
    if (!parse_double(take_arg(run), &score)) {
        stop_rejected(run, ERROR_NOT_FLOAT);
    }
    return score;
}

struct args take_args(struct execution *run, size_t count)
{
    if (count == 0 || count > args_left(run)) {
        stop_rejected(run, ERROR_SYNTAX);
    }
    run->next += count;
    return (struct args){run->call->args + run->next - count, count};
}

struct args take_rest(struct execution *run, size_t group)
{
    return take_args(run, args_left(run) % group == 0 ? args_left(run) : 0);
}

struct args take_counted(struct execution *run, size_t group)
{
    size_t count = (size_t)take_at_least(run, 1);
    return take_args(run, count <= args_left(run) ? count * group : 0);
}

struct places places_between(int64_t first, int64_t last, size_t size)
{
    int64_t length = (int64_t)size;
    first = first < 0 ? MAX(first + length, 0) : first;
    last = last < 0 ? last + length : MIN(last, length - 1);
    return first <= last ? (struct places){(size_t)first, (size_t)last + 1} : (struct places){0};
}
