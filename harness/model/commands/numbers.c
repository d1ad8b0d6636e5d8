/* Commands on strings that spell numbers. */
#include <float.h>
#include <math.h>
#include <stdio.h>

#include "base/number.h"
#include "harness/model/commands/groups.h"

/* Some servers add doubles, and others long doubles. */
#define FLOAT_TOLERANCE 1e-15L

static struct slice spell(struct execution *run, int64_t number)
{
    char digits[NUMBER_TEXT_SIZE];
    return pool_copy(run->kept, format_int64(digits, number));
}

struct slice number_add(struct execution *run, struct slice old, int64_t amount, int64_t *sum)
{
    if (!parse_int64(old, sum)) {
        stop_with_error(run, ERROR_NOT_INTEGER);
    }
    if (__builtin_add_overflow(*sum, amount, sum)) {
        stop_with_error(run, "ERR increment or decrement would overflow");
    }
    return spell(run, *sum);
}

struct slice number_add_float(struct execution *run, struct slice old, struct slice amount,
                              const struct resp_value *shown)
{
    long double a;
    long double b;
    if (!parse_long_double(old, &a) || !parse_long_double(amount, &b) || !isfinite(a + b)) {
        stop_with_error(run, ERROR_NOT_FLOAT);
    }
    struct slice text;
    long double sum;
    if (shown_text(shown, &text) && parse_long_double(text, &sum) &&
        fabsl(sum - (a + b)) <= FLOAT_TOLERANCE * (fabsl(a) + fabsl(b))) {
        return text;
    }
    char digits[LDBL_MAX_10_EXP + NUMBER_TEXT_SIZE];
    text = (struct slice){digits, (size_t)snprintf(digits, sizeof digits, "%.17Lf", a + b)};
    while (digits[text.length - 1] == '0') {
        text.length--;
    }
    text.length -= digits[text.length - 1] == '.';
    return slice_is(text, "-0") ? SLICE("0") : pool_copy(run->kept, text);
}

static struct slice number_of(const struct key *key)
{
    return key_exists(key) ? string_of(key) : SLICE("0");
}

static struct answer add(struct execution *run, struct slice name, int64_t amount)
{
    struct key *key = key_typed(run, name);
    int64_t number;
    if (key_is_opaque(key)) {
        if (!shown_integer(run->shown, &number) ||
            __builtin_sub_overflow(number, amount, &number)) {
            stop_opaque(run);
        }
        run->attempt->is_guess = true;
        key_narrow(key, value_string(run, spell(run, number), key_deadline(key)));
    }
    string_update(run, key, number_add(run, number_of(key), amount, &number));
    return answer_integer(number);
}

enum {
    ADDS,
    SUBTRACTS,
};

static struct answer run_incr(struct execution *run)
{
    return add(run, take_last_arg(run), run->variant == SUBTRACTS ? -1 : 1);
}

static struct answer run_incrby(struct execution *run)
{
    struct slice name = take_arg(run);
    int64_t amount = take_at_least(run, INT64_MIN + (run->variant == SUBTRACTS));
    take_end(run);
    return add(run, name, run->variant == SUBTRACTS ? -amount : amount);
}

static struct answer run_incrbyfloat(struct execution *run)
{
    struct key *key = key_known(run, take_arg(run));
    struct slice sum = number_add_float(run, number_of(key), take_last_arg(run), run->shown);
    string_update(run, key, sum);
    return answer_bulk(sum);
}

struct bounded_increment {
    int64_t amount;
    struct range bounds;
    bool saturates;
    bool keeps_old_deadline;
    struct expiry expiry;
};

static struct bounded_increment take_bounded_increment(struct execution *run)
{
    struct bounded_increment options = {1, {INT64_MIN, INT64_MAX}, .expiry = EXPIRY_NOT_STATED};
    while (args_remain(run)) {
        int64_t *number = take_word(run, "byint")    ? &options.amount
                          : take_word(run, "lbound") ? &options.bounds.low
                          : take_word(run, "ubound") ? &options.bounds.high
                                                     : NULL;
        if (number != NULL) {
            if (!parse_int64(take_arg(run), number)) {
                stop_opaque(run);
            }
        } else if (take_word(run, "saturate")) {
            options.saturates = true;
        } else if (take_word(run, "enx")) {
            options.keeps_old_deadline = true;
        } else if (!take_expiry_option(run, &options.expiry, 1)) {
            stop_opaque(run);
        }
    }
    return options;
}

static struct answer run_increx(struct execution *run)
{
    struct slice name = take_arg(run);
    struct bounded_increment options = take_bounded_increment(run);
    struct key *key = key_known(run, name);
    int64_t old;
    int64_t sum;
    int64_t change;
    number_add(run, number_of(key), 0, &old);
    if (__builtin_add_overflow(old, options.amount, &sum)) {
        stop_opaque(run);
    }
    int64_t bounded = MAX(options.bounds.low, MIN(sum, options.bounds.high));
    if (bounded != sum && !options.saturates) {
        return answer_pair(run->scratch, answer_integer(old), answer_integer(0));
    }
    if (__builtin_sub_overflow(bounded, old, &change)) {
        stop_opaque(run);
    }
    struct model_deadline deadline = key_deadline(key);
    string_update(run, key, spell(run, bounded));
    if (options.expiry.kind != EXPIRY_UNSTATED &&
        !(options.keeps_old_deadline && deadline_exists(run, &deadline))) {
        key_expire(run, key, &options.expiry);
    }
    return answer_pair(run->scratch, answer_integer(bounded), answer_integer(change));
}

static const struct model_command rows[] = {
    {"increx",
     "key [BYINT amount] [SATURATE] [LBOUND amount] [UBOUND amount] [" EXPIRY_SYNTAX
     " [ENX]|PERSIST]",
     MODEL_STRING, MODEL_WRITES | MODEL_TIMED, run_increx, 0},
    {"incr", "key", MODEL_STRING, MODEL_WRITES, run_incr, ADDS},
    {"decr", "key", MODEL_STRING, MODEL_WRITES, run_incr, SUBTRACTS},
    {"incrby", "key amount", MODEL_STRING, MODEL_WRITES, run_incrby, ADDS},
    {"decrby", "key amount", MODEL_STRING, MODEL_WRITES, run_incrby, SUBTRACTS},
    {"incrbyfloat", "key amount", MODEL_STRING, MODEL_WRITES, run_incrbyfloat, 0},
};

MODEL_GROUP(model_numbers, rows);
