#include "harness/tools/diff/output.h"

#include <inttypes.h>

#include "harness/cli/cli.h"
#include "harness/cli/terminal.h"
#include "harness/history/describe.h"
#include "harness/report/json.h"

/* Less than this is within the error of reading a clock over a network. */
#define NOTABLE_SKEW (20 * MILLISECOND)

static const struct {
    const char *name;
    enum style style;
    const char *meaning;
} kinds[DIFFERENCE_NONE] = {
    [DIFFERENCE_DIVERGED] = {"diverged", STYLE_BAD, "neither lag nor the clocks explain these"},
    [DIFFERENCE_BEHIND] = {"behind", STYLE_WARNING,
                           "a replica did not catch up, so this may be lag; see --wait"},
    [DIFFERENCE_CHANGING] = {"changing", STYLE_WARNING, "written too often to be compared"},
    [DIFFERENCE_SKEW] = {"skew", STYLE_WARNING, "the nodes' clocks explain these"},
    [DIFFERENCE_HIDDEN] = {"hidden", STYLE_PLAIN,
                           "expired but not yet deleted; no client sees them"},
    [DIFFERENCE_LAG] = {"lag", STYLE_PLAIN, "different at first, and equal when read again"},
};

static const struct verdict_text {
    const char *name;
    enum style style;
    const char *sentence;
} verdicts[] = {
    [EXIT_AS_EXPECTED] = {"same", STYLE_GOOD, "No divergence"},
    [EXIT_FAILED] = {"diverged", STYLE_BAD, "The nodes have diverged"},
    [EXIT_INCONCLUSIVE] = {"inconclusive", STYLE_WARNING, "Inconclusive"},
};

int output_exit_status(const struct survey *survey)
{
    if (survey->counts[DIFFERENCE_DIVERGED] > 0) {
        return EXIT_FAILED;
    }
    size_t undecided = survey->counts[DIFFERENCE_BEHIND] + survey->counts[DIFFERENCE_CHANGING];
    return undecided > 0 || survey->unreadable > 0 || survey->are_libraries_refused
               ? EXIT_INCONCLUSIVE
               : EXIT_AS_EXPECTED;
}

static const char *role_of(const struct side *side)
{
    return side->status.is_replica ? "replica" : "primary";
}

static bool may_reap(const struct side *side)
{
    return !side->status.is_replica;
}

static int64_t skew_of(const struct survey *survey)
{
    return survey->sides[1].clock_offset_us - survey->sides[0].clock_offset_us;
}

static const char *keys_word(int64_t count)
{
    return count == 1 ? "key" : "keys";
}

static void print_cautions(const struct side *side, char letter)
{
    if (may_reap(side)) {
        terminal_print(STYLE_DIM,
                       "Reading %c may reap its expired keys, as any client's reads would.\n",
                       letter);
    }
    if (!side->reader.tells_deadlines) {
        terminal_print(STYLE_DIM,
                       "%c has no PEXPIRETIME, so deadlines are compared to within %d ms.\n",
                       letter, ESTIMATE_ERROR_MS);
    }
}

void output_nodes(const struct survey *survey)
{
    for (size_t i = 0; i < SIDES; i++) {
        const struct side *side = &survey->sides[i];
        terminal_print(STYLE_BOLD, "%c", side_letter(i));
        terminal_print(STYLE_PLAIN, "  %s  %s, %s%s, offset %" PRId64 ", %" PRId64 " %s stored\n",
                       side->endpoint.name, side->server.title, role_of(side),
                       side->status.is_replica && !side->status.link_up ? " (link down)" : "",
                       side->status.offset, side->status.keys, keys_word(side->status.keys));
        if (side->slots.length > 0) {
            terminal_print(STYLE_PLAIN, "   in the shard with slots %.*s\n",
                           SLICE_ARGS(buffer_slice(&side->slots)));
        }
    }
    if (llabs(skew_of(survey)) >= NOTABLE_SKEW) {
        struct buffer size = {0};
        describe_duration(&size, skew_of(survey));
        terminal_print(STYLE_WARNING, "B's clock is %s %s A's.\n", buffer_text(&size),
                       skew_of(survey) > 0 ? "ahead of" : "behind");
        buffer_free(&size);
    }
    print_cautions(&survey->sides[0], 'A');
    print_cautions(&survey->sides[1], 'B');
}

static void print_suspect(const struct suspect *suspect)
{
    struct buffer key = {0};
    describe_bytes(&key, suspect->key);
    terminal_print(STYLE_PLAIN, suspect->db == LIBRARIES ? "  function library" : "  db%d",
                   suspect->db);
    terminal_print(STYLE_PLAIN, "  %s%s%s\n", buffer_text(&key),
                   *suspect->detail != '\0' ? "  " : "", suspect->detail);
    buffer_free(&key);
}

static void print_kind(enum difference kind, const struct suspect *suspects, size_t count,
                       size_t limit)
{
    terminal_print(kinds[kind].style, "\n%s: %zu %s", kinds[kind].name, count,
                   keys_word((int64_t)count));
    terminal_print(STYLE_DIM, " (%s)\n", kinds[kind].meaning);
    for (size_t i = 0; i < MIN(count, limit); i++) {
        print_suspect(&suspects[i]);
    }
    if (count > limit && limit > 0) {
        terminal_print(STYLE_DIM, "  and %zu more\n", count - limit);
    }
}

static void print_notes(const struct survey *survey)
{
    for (size_t i = 0; i < SIDES; i++) {
        if (survey->hidden[i] > 0) {
            terminal_print(STYLE_PLAIN,
                           "%c stores %" PRId64
                           " expired %s, hidden from reads and counted by DBSIZE.\n",
                           side_letter(i), survey->hidden[i], keys_word(survey->hidden[i]));
        }
    }
    if (survey->unreadable > 0) {
        terminal_print(STYLE_WARNING,
                       "The values of %" PRId64 " %s of an unknown type could not be compared.\n",
                       survey->unreadable, keys_word(survey->unreadable));
    }
    if (survey->are_libraries_refused) {
        terminal_print(STYLE_WARNING,
                       "FUNCTION LIST was refused, so function libraries were not compared.\n");
    }
    if (!survey->share_history) {
        terminal_print(STYLE_PLAIN, "The nodes have different replication IDs, so their offsets "
                                    "cannot be compared.\n");
    }
}

void output_findings(const struct survey *survey, size_t limit)
{
    size_t first = 0;
    for (enum difference kind = 0; kind < DIFFERENCE_NONE; first += survey->counts[kind++]) {
        if (survey->counts[kind] > 0) {
            print_kind(kind, &survey->suspects.items[first], survey->counts[kind], limit);
        }
    }
    terminal_print(STYLE_PLAIN, "\n");
    print_notes(survey);
    const struct verdict_text *verdict = &verdicts[output_exit_status(survey)];
    terminal_print(verdict->style, "%s: %" PRId64 " %s compared.\n", verdict->sentence,
                   survey->compared, keys_word(survey->compared));
}

static json_t *json_of_side(const struct survey *survey, size_t index)
{
    const struct side *side = &survey->sides[index];
    int64_t hidden = survey->hidden[index];
    return json_pack("{so so ss so sI sI so sb sb so*}", "address",
                     json_of_text(side->endpoint.name), "server", json_of_text(side->server.title),
                     "role", role_of(side), "replication_id", json_of_text(side->status.id),
                     "offset", (json_int_t)side->status.offset, "keys",
                     (json_int_t)side->status.keys, "hidden_keys",
                     hidden < 0 ? json_null() : json_integer(hidden), "may_reap", may_reap(side),
                     "exact_deadlines", side->reader.tells_deadlines, "slots",
                     side->slots.length > 0 ? json_of_word(buffer_slice(&side->slots)) : NULL);
}

void output_json(const struct survey *survey, size_t limit)
{
    json_t *counts = json_object();
    json_t *keys = json_array();
    size_t first = 0;
    for (enum difference kind = 0; kind < DIFFERENCE_NONE; first += survey->counts[kind++]) {
        json_object_set_new(counts, kinds[kind].name,
                            json_integer((json_int_t)survey->counts[kind]));
        for (size_t i = first; i < first + MIN(survey->counts[kind], limit); i++) {
            const struct suspect *suspect = &survey->suspects.items[i];
            json_array_append_new(
                keys,
                json_pack("{ss so so so}", "kind", kinds[kind].name, "db",
                          suspect->db == LIBRARIES ? json_null() : json_integer(suspect->db), "key",
                          json_of_word(suspect->key), "detail", json_of_text(suspect->detail)));
        }
    }
    struct buffer text = {0};
    json_append_document(
        &text, json_pack("{si ss so so sb sI sI sI so so}", "lapse_diff", 1, "verdict",
                         verdicts[output_exit_status(survey)].name, "a", json_of_side(survey, 0),
                         "b", json_of_side(survey, 1), "same_replication_id", survey->share_history,
                         "clock_skew_us", (json_int_t)skew_of(survey), "compared",
                         (json_int_t)survey->compared, "values_not_compared",
                         (json_int_t)survey->unreadable, "counts", counts, "differences", keys));
    terminal_print(STYLE_PLAIN, "%s", buffer_text(&text));
    buffer_free(&text);
}
