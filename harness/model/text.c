#include "harness/model/text.h"

#include <xxhash.h>

#include "harness/model/rope.h"

enum {
    MOST_DEPTH = 32
};

static size_t length_of_string(struct slice text)
{
    size_t length = 1;
    while (length < text.length && text.data[length] != '"') {
        length += text.data[length] == '\\' ? 2 : 1;
    }
    return MIN(length + 1, text.length);
}

/* Takes what is left of an object, an array or the whole text, up to `closer` and with it. */
static uint64_t take_hash(struct slice *rest, char closer, int depth)
{
    uint64_t members = 0;
    uint64_t hash = 0;
    while (rest->length > 0) {
        char next = rest->data[0];
        struct slice token = slice_head(*rest, next == '"' ? length_of_string(*rest) : 1);
        *rest = slice_skip(*rest, token.length);
        if (next == closer && depth > 0) {
            break;
        }
        if (next == ',' && closer == '}') {
            members += hash_mix(hash, 0);
            hash = 0;
        } else if (next == '"') {
            hash = XXH3_64bits_withSeed(token.data, token.length, hash);
        } else {
            hash = hash_mix(hash, (unsigned char)next);
        }
        if ((next == '{' || next == '[') && depth < MOST_DEPTH) {
            hash = hash_mix(hash, take_hash(rest, next == '{' ? '}' : ']', depth + 1));
        }
    }
    return members + hash_mix(hash, 0);
}

uint64_t text_hash(uint64_t hash, struct slice text)
{
    if (!text_may_be_json(text) || memchr(text.data, '"', text.length) == NULL) {
        return XXH3_64bits_withSeed(text.data, text.length, hash);
    }
    size_t length = text.length;
    return hash_mix(hash + length, take_hash(&text, '\0', 0));
}
