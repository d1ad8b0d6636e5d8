/* One command within an attempt: its arguments, its choices, and the ways in which it can stop. */
#pragma once

#include <setjmp.h>

#include "harness/model/answer.h"
#include "harness/model/attempt.h"

struct execution {
    struct attempt *attempt;
    struct pool *kept;
    struct pool *scratch;
    const struct model_call *call;
    const struct resp_value *shown; /* the recorded reply, or NULL */
    unsigned variant;
    size_t next;       /* the first argument that has not been taken */
    bool is_in_script; /* so the answer is acted on, and must be exact or unknown */
    const char *volatile error;
    jmp_buf stop;
};

/* Runs the call. If that ends the attempt, it sets the attempt's status. */
struct answer execute(struct attempt *attempt, const struct model_call *call, bool is_in_script);

/* As `choose` does, for a caller that cannot be stopped. It ends the attempt instead, and gives 0.
 */
size_t attempt_choose(struct attempt *attempt, uint64_t count);

/* The data make it an error. Nothing may have been written. */
_Noreturn void stop_with_error(struct execution *run, const char *error);
/* The arguments make it an error on every server. */
_Noreturn void stop_rejected(struct execution *run, const char *error);
/* For arguments that only some servers refuse. It stops if this one did. */
void allow_error(struct execution *run, bool is_allowed);
/* It cannot be followed, as with an option that only some server may know. */
_Noreturn void stop_not_understood(struct execution *run);
/* It needs contents that are not known. What it may write becomes opaque, and any reply will do. */
_Noreturn void stop_opaque(struct execution *run);
_Noreturn void stop_needing_key(struct execution *run);

#define ERROR_WRONG_TYPE "WRONGTYPE Operation against a key holding the wrong kind of value"
#define ERROR_BAD_TIME "ERR invalid expire time"
#define ERROR_NOT_INTEGER "ERR value is not an integer or out of range"
#define ERROR_NOT_FLOAT "ERR value is not a valid float"
#define ERROR_NO_KEY "ERR no such key"
#define ERROR_SYNTAX "ERR syntax error"

/* From 0 to `count` - 1. */
size_t choose(struct execution *run, uint64_t count);
/* The answer to a question that may have only one. */
bool choose_whether(struct execution *run, bool may_be_so, bool may_not_be_so);
/* For a reply that can be any number in the range: the one that was shown, if it is in it. */
int64_t choose_number(struct execution *run, const struct resp_value *shown, struct range range);

/* Whether a part of the reply is there, and agrees with the answer. */
bool shown_agrees(struct execution *run, struct answer answer, const struct resp_value *shown);

static inline bool args_remain(const struct execution *run)
{
    return run->next < run->call->count;
}

static inline size_t args_left(const struct execution *run)
{
    return run->call->count - run->next;
}

static inline struct slice take_arg(struct execution *run)
{
    if (!args_remain(run)) {
        stop_rejected(run, ERROR_SYNTAX);
    }
    return run->call->args[run->next++];
}

/* Takes the next argument if it is this word. */
static inline bool take_word(struct execution *run, const char *word)
{
    bool is_next = args_remain(run) && slice_is(run->call->args[run->next], word);
    run->next += is_next;
    return is_next;
}

static inline void take_end(struct execution *run)
{
    if (args_remain(run)) {
        stop_not_understood(run);
    }
}

static inline struct slice take_last_arg(struct execution *run)
{
    struct slice arg = take_arg(run);
    take_end(run);
    return arg;
}

/* Takes the next argument if it is among the words, and returns its bit as slice_flag does. */
unsigned take_flag(struct execution *run, const char *words);
/* The same for any number of them. */
unsigned take_flags(struct execution *run, const char *words);
/* Whether the next argument is the second of two words. It must be one of them. */
bool take_either(struct execution *run, const char *first, const char *second);
int64_t take_integer(struct execution *run);
int64_t take_at_least(struct execution *run, int64_t least);
double take_score(struct execution *run);

struct args {
    const struct slice *items;
    size_t count;
};

struct args take_args(struct execution *run, size_t count);
/* All that are left, which must be one or more groups of `group`. */
struct args take_rest(struct execution *run, size_t group);
/* A count, and that many groups. */
struct args take_counted(struct execution *run, size_t group);

/* Places in a sequence, from `start` up to but without `end`. */
struct places {
    size_t start;
    size_t end;
};

/* Of two indexes as LRANGE reads them. */
struct places places_between(int64_t first, int64_t last, size_t size);
