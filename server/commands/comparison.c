#include "server/commands/comparison.h"

#include <inttypes.h>
#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct slice string_digest(char text[STRING_DIGEST_SIZE], struct slice string)
{
    snprintf(text, STRING_DIGEST_SIZE, "%016" PRIx64, XXH3_64bits(string.data, string.length));
    return (struct slice){text, STRING_DIGEST_SIZE - 1};
}

bool comparison_judge(struct call *call, size_t at, const struct entry *string, bool *holds)
{
    struct slice operand = call->args[at + 1];
    char digest[STRING_DIGEST_SIZE];
    bool is_equal;
    if (string == NULL || slice_is_among(call->args[at], "ifeq ifne")) {
        is_equal = string != NULL && slice_equal(entry_string(string), operand);
    } else if (operand.length == string_digest(digest, entry_string(string)).length) {
        is_equal = slice_is(operand, digest);
    } else {
        reply_error(call, "ERR must be exactly 16 hexadecimal characters");
        return false;
    }
    *holds = is_equal == slice_is_among(call->args[at], "ifeq ifdeq");
    return true;
}
