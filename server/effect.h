/*
 * What a command did, for replicas and the AOF. An effect must give the same result at any time
 * on any node: whatever depends on the clock, on chance or on floating point goes as its outcome.
 * Effects belong to the database that `call->access` has selected.
 */
#pragma once

#include "base/macros.h"
#include "base/slice.h"

struct call;

/* Whether anything would read one. Worth asking only to spare some work. */
bool effect_is_wanted(const struct call *call);

/* The command itself. */
void effect_verbatim(struct call *call);
void effect_command(struct call *call, const struct slice *args, size_t count);

/* EFFECT(call, SLICE("PERSIST"), key) */
#define EFFECT(call, ...)                                                                          \
    effect_command(call, (const struct slice[]){__VA_ARGS__},                                      \
                   COUNT_OF(((const struct slice[]){__VA_ARGS__})))

/* A long one, piece by piece. Look up no key until all `count` words are added. */
void effect_begin(struct call *call, size_t count);
void effect_add(struct call *call, struct slice word);
