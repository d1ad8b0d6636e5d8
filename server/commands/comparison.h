/* The conditions on a string's value that SET and DELEX share. */
#pragma once

#include "server/call.h"

enum {
    STRING_DIGEST_SIZE = 16 + 1
};

/* As DIGEST gives it: the XXH3 hash, in hexadecimal. */
struct slice string_digest(char text[STRING_DIGEST_SIZE], struct slice string);

static inline bool comparison_is_named(struct slice word)
{
    return slice_is_among(word, "ifeq ifne ifdeq ifdne");
}

/* Judges the condition at args[at] and its operand. `string` is NULL for a missing key. It replies,
 * and is false, if the operand is no digest and should be. */
bool comparison_judge(struct call *call, size_t at, const struct entry *string, bool *holds);
