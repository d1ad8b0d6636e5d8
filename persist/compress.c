#include "persist/compress.h"

#include "base/macros.h"

enum {
    MAX_LITERALS = 32,
    MIN_MATCH = 4, /* the format allows 3, which saves next to nothing */
    MAX_MATCH = 264,
    MAX_DISTANCE = 8192,
    LONG_MATCH_CODE = 7,
    MAX_MATCH_CODE_SIZE = 3,
};

struct destination {
    char *next;
    size_t room;
};

static void put_byte(struct destination *to, size_t byte)
{
    *to->next++ = (char)byte;
    to->room--;
}

static bool put_literals(struct destination *to, const char *start, size_t count)
{
    while (count > 0) {
        size_t run = MIN(count, MAX_LITERALS);
        if (to->room <= run) {
            return false;
        }
        put_byte(to, run - 1);
        memcpy(to->next, start, run);
        *to = (struct destination){to->next + run, to->room - run};
        start += run;
        count -= run;
    }
    return true;
}

static bool put_match(struct destination *to, size_t distance, size_t length)
{
    if (to->room < MAX_MATCH_CODE_SIZE) {
        return false;
    }
    size_t code = length - 2;
    put_byte(to, MIN(code, LONG_MATCH_CODE) << 5 | (distance - 1) >> 8);
    if (code >= LONG_MATCH_CODE) {
        put_byte(to, code - LONG_MATCH_CODE);
    }
    put_byte(to, (distance - 1) & 0xff);
    return true;
}

static uint32_t word_at(const char *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static size_t match_length(struct slice plain, size_t earlier, size_t at)
{
    size_t limit = MIN(plain.length - at, MAX_MATCH);
    size_t length = MIN_MATCH;
    while (length < limit && plain.data[earlier + length] == plain.data[at + length]) {
        length++;
    }
    return length;
}

size_t compress_lzf(struct compressor *compressor, struct slice plain, char *out, size_t room)
{
    struct destination to = {.room = room};
    to.next = out;
    size_t written_to = 0;
    for (size_t at = 0; at + MIN_MATCH <= plain.length; at++) {
        uint32_t word = word_at(plain.data + at);
        uint32_t *seen = &compressor->last_seen[word * 2654435761U >> (32 - COMPRESSOR_HASH_BITS)];
        size_t earlier = *seen;
        *seen = (uint32_t)at;
        /* Clamped rather than tested first: which way that test goes cannot be predicted. */
        bool is_in_reach = at - earlier - 1 < MAX_DISTANCE;
        if (!((word_at(plain.data + MIN(earlier, at)) == word) & is_in_reach)) {
            continue;
        }
        size_t length = match_length(plain, earlier, at);
        if (!put_literals(&to, plain.data + written_to, at - written_to) ||
            !put_match(&to, at - earlier, length)) {
            return 0;
        }
        written_to = at + length;
        at = written_to - 1;
    }
    bool fits = put_literals(&to, plain.data + written_to, plain.length - written_to);
    return fits ? room - to.room : 0;
}
