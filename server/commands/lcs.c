/* LCS: the longest common subsequence of two strings. */
#include "server/commands/groups.h"
#include "server/commands/string_edit.h"

struct comparison {
    struct slice a;
    struct slice b;
    bool wants_length;
    bool wants_matches;
    bool wants_match_lengths;
    int64_t shortest_match;
    uint32_t *lengths; /* of the answer, for each pair of prefixes */
};

static bool read_strings(struct call *call, struct comparison *how)
{
    const struct entry *a = keyspace_find(call->access, call->args[1]);
    const struct entry *b = keyspace_find(call->access, call->args[2]);
    if ((a != NULL && entry_type(a) != VALUE_STRING) ||
        (b != NULL && entry_type(b) != VALUE_STRING)) {
        reply_error(call, "ERR The specified keys must contain string values");
        return false;
    }
    how->a = string_or_empty(a);
    how->b = string_or_empty(b);
    return true;
}

static bool read_options(struct call *call, struct comparison *how)
{
    for (size_t at = 3; at < call->count && !call->has_failed; at++) {
        struct slice word = call->args[at];
        if (slice_is(word, "len")) {
            how->wants_length = true;
        } else if (slice_is(word, "idx")) {
            how->wants_matches = true;
        } else if (slice_is(word, "withmatchlen")) {
            how->wants_match_lengths = true;
        } else if (slice_is(word, "minmatchlen") && at + 1 < call->count) {
            argument_integer(call, ++at, &how->shortest_match);
        } else {
            reply_syntax_error(call);
        }
    }
    if (!call->has_failed && how->wants_length && how->wants_matches) {
        reply_error(call, "ERR If you want both the length and indexes, please just use IDX.");
    }
    return !call->has_failed;
}

static uint32_t *length_at(const struct comparison *how, size_t i, size_t j)
{
    return &how->lengths[i * (how->b.length + 1) + j];
}

static bool fill_table(struct call *call, struct comparison *how)
{
    if (how->a.length + 1 > string_max_length(call) / sizeof(uint32_t) / (how->b.length + 1)) {
        reply_error(call,
                    "ERR Insufficient memory, transient memory for LCS exceeds proto-max-bulk-len");
        return false;
    }
    how->lengths = allocate_zeroed((how->a.length + 1) * (how->b.length + 1), sizeof(uint32_t));
    for (size_t i = 1; i <= how->a.length; i++) {
        for (size_t j = 1; j <= how->b.length; j++) {
            *length_at(how, i, j) = how->a.data[i - 1] == how->b.data[j - 1]
                                        ? *length_at(how, i - 1, j - 1) + 1
                                        : MAX(*length_at(how, i - 1, j), *length_at(how, i, j - 1));
        }
    }
    return true;
}

/* A run of bytes that the strings share. */
struct match {
    size_t in_a;
    size_t in_b;
    size_t length;
};

/* Moves to the match before this one. Start from the ends of both strings. */
static bool previous_match(const struct comparison *how, struct match *match)
{
    size_t i = match->in_a;
    size_t j = match->in_b;
    size_t length = 0;
    while (i > 0 && j > 0) {
        if (how->a.data[i - 1] == how->b.data[j - 1]) {
            i--;
            j--;
            length++;
        } else if (length > 0) {
            break;
        } else if (*length_at(how, i - 1, j) > *length_at(how, i, j - 1)) {
            i--;
        } else {
            j--;
        }
    }
    *match = (struct match){i, j, length};
    return length > 0;
}

static void reply_span(struct call *call, size_t first, size_t length)
{
    reply_array(call, 2);
    reply_integer(call, (int64_t)first);
    reply_integer(call, (int64_t)(first + length - 1));
}

static void reply_matches(struct call *call, const struct comparison *how, size_t total)
{
    reply_map(call, 2);
    reply_text(call, "matches");
    size_t mark = reply_mark(call);
    size_t count = 0;
    for (struct match match = {how->a.length, how->b.length, 0}; previous_match(how, &match);) {
        if ((int64_t)match.length < how->shortest_match) {
            continue;
        }
        reply_array(call, 2U + how->wants_match_lengths);
        reply_span(call, match.in_a, match.length);
        reply_span(call, match.in_b, match.length);
        if (how->wants_match_lengths) {
            reply_integer(call, (int64_t)match.length);
        }
        count++;
    }
    reply_insert_header(call, mark, reply_array, count);
    reply_text(call, "len");
    reply_integer(call, (int64_t)total);
}

static void reply_subsequence(struct call *call, const struct comparison *how, size_t total)
{
    char *bytes = allocate(total + 1);
    size_t start = total;
    for (struct match match = {how->a.length, how->b.length, 0}; previous_match(how, &match);) {
        start -= match.length;
        memcpy(bytes + start, how->a.data + match.in_a, match.length);
    }
    reply_bulk(call, (struct slice){bytes, total});
    free(bytes);
}

static void command_lcs(struct call *call)
{
    struct comparison how = {0};
    if (!read_strings(call, &how) || !read_options(call, &how) || !fill_table(call, &how)) {
        return;
    }
    size_t total = *length_at(&how, how.a.length, how.b.length);
    if (how.wants_length) {
        reply_integer(call, (int64_t)total);
    } else {
        (how.wants_matches ? reply_matches : reply_subsequence)(call, &how, total);
    }
    free(how.lengths);
}

static const struct command rows[] = {
    {"lcs", command_lcs, -3, READS, TWO_KEYS, "key key [LEN] [IDX] [MINMATCHLEN n] [WITHMATCHLEN]",
     "The longest common subsequence of two strings"},
};

const struct command_group lcs_commands = COMMAND_GROUP("Strings", rows);
