/* LCS. Two strings can share several longest subsequences, and a server may reply with any. */
#include "harness/model/commands/groups.h"
#include "harness/model/text.h"

enum {
    MOST_PAIRS_OF_BYTES = 1 << 20
};

enum {
    WANTS_LENGTH = 1 << 0,
    WANTS_MATCHES = 1 << 1,
    WANTS_MATCH_LENGTHS = 1 << 2,
};

static size_t longest_shared(struct pool *scratch, struct slice a, struct slice b)
{
    /* For each prefix of b, against the part of a that has been read. */
    size_t *row = POOL_TAKE(scratch, size_t, b.length + 1);
    memset(row, 0, (b.length + 1) * sizeof *row);
    for (size_t i = 0; i < a.length; i++) {
        size_t diagonal = 0;
        for (size_t j = 0; j < b.length; j++) {
            size_t above = row[j + 1];
            row[j + 1] = a.data[i] == b.data[j] ? diagonal + 1 : MAX(above, row[j]);
            diagonal = above;
        }
    }
    return row[b.length];
}

static bool is_subsequence(struct slice part, struct slice whole)
{
    size_t found = 0;
    for (size_t i = 0; i < whole.length && found < part.length; i++) {
        found += whole.data[i] == part.data[found];
    }
    return found == part.length;
}

/* Reads a first and a last index into `rest`, which then ends where that span begins. */
static bool cut_span(const struct resp_value *shown, struct slice *rest, struct slice *span)
{
    int64_t first;
    int64_t last;
    if (!shown_integer(shown_item(shown, 0), &first) ||
        !shown_integer(shown_item(shown, 1), &last) || first < 0 || last < first ||
        (size_t)last >= rest->length) {
        return false;
    }
    *span = (struct slice){rest->data + first, (size_t)(last - first + 1)};
    rest->length = (size_t)first;
    return true;
}

/* They come last first. Those shorter than `shortest` are left out. */
static bool are_matches(struct execution *run, struct slice a, struct slice b, size_t longest,
                        int64_t shortest, bool have_lengths)
{
    const struct resp_value *matches = shown_property(run->shown, "matches");
    if (!shown_is_list(matches) ||
        !shown_agrees(run, answer_count(longest), shown_property(run->shown, "len"))) {
        return false;
    }
    size_t total = 0;
    for (size_t i = 0; i < matches->count; i++) {
        const struct resp_value *match = &matches->items[i];
        struct slice in_a;
        struct slice in_b;
        if (!cut_span(shown_item(match, 0), &a, &in_a) ||
            !cut_span(shown_item(match, 1), &b, &in_b) || !slice_equal(in_a, in_b) ||
            (int64_t)in_a.length < shortest ||
            (have_lengths && !shown_agrees(run, answer_count(in_a.length), shown_item(match, 2)))) {
            return false;
        }
        total += in_a.length;
    }
    return shortest > 1 || total == longest;
}

static struct answer run_lcs(struct execution *run)
{
    struct args names = take_args(run, 2);
    unsigned wants = 0;
    int64_t shortest = 0;
    while (args_remain(run)) {
        unsigned flag = take_flag(run, "len idx withmatchlen");
        if (flag == 0 && !take_word(run, "minmatchlen")) {
            stop_not_understood(run);
        }
        shortest = flag == 0 ? take_integer(run) : shortest;
        wants |= flag;
    }
    if ((wants & WANTS_LENGTH) && (wants & WANTS_MATCHES)) {
        stop_rejected(run, "ERR If you want both the length and indexes, please just use IDX.");
    }
    struct slice a = string_of(key_known(run, names.items[0]));
    struct slice b = string_of(key_known(run, names.items[1]));
    /* A stored text that may be JSON stands for any order of its members. */
    if (a.length * b.length > MOST_PAIRS_OF_BYTES || text_may_be_json(a) || text_may_be_json(b)) {
        stop_opaque(run);
    }
    size_t longest = longest_shared(run->scratch, a, b);
    if (wants & WANTS_LENGTH) {
        return answer_count(longest);
    }
    if (run->shown == NULL) {
        stop_opaque(run);
    }
    if (wants & WANTS_MATCHES) {
        return answer_if(are_matches(run, a, b, longest, shortest, wants & WANTS_MATCH_LENGTHS));
    }
    struct slice text;
    return answer_if(shown_text(run->shown, &text) && text.length == longest &&
                     is_subsequence(text, a) && is_subsequence(text, b));
}

static const struct model_command rows[] = {
    {"lcs", "key key [LEN] [IDX] [MINMATCHLEN n] [WITHMATCHLEN]", MODEL_STRING, 0, run_lcs, 0},
};

MODEL_GROUP(model_subsequences, rows);
