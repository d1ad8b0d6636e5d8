/* The first pass of a survey, and its totals. */
#include "harness/tools/diff/survey.h"

#include <inttypes.h>

#include "harness/cli/terminal.h"

struct pass {
    struct survey *survey;
    size_t side; /* the one being scanned */
    struct key_list keys;
    struct batch batches[SIDES];
    int64_t shown;
    int64_t hidden;
};

static void consider(struct pass *pass, size_t index)
{
    struct survey *survey = pass->survey;
    const struct key_state *a = &pass->batches[0].states[index];
    const struct key_state *b = &pass->batches[1].states[index];
    survey->compared += pass->keys.db != LIBRARIES && (a->type[0] != '\0' || b->type[0] != '\0');
    survey->unreadable += states_hide_values(a, b);
    enum difference difference = states_compare(a, b, NULL);
    if (difference != DIFFERENCE_NONE) {
        struct suspect suspect = {
            .db = pass->keys.db,
            .key = arena_copy(&survey->arena, pass->keys.names.items[index]),
            .difference = difference,
            .fingerprints = {state_fingerprint(a), state_fingerprint(b)},
        };
        ARRAY_PUSH(&survey->suspects, suspect);
    }
}

static bool compare_keys(struct pass *pass, struct error *error)
{
    struct side *sides = pass->survey->sides;
    bool is_read = side_read(&sides[0], &pass->keys, &pass->batches[0], error) &&
                   side_read(&sides[1], &pass->keys, &pass->batches[1], error);
    for (size_t i = 0; is_read && i < pass->keys.names.count; i++) {
        consider(pass, i);
    }
    batch_free(&pass->batches[0]);
    batch_free(&pass->batches[1]);
    return is_read;
}

static void note_hidden(struct pass *pass)
{
    struct survey *survey = pass->survey;
    struct buffer detail = {0};
    ARRAY_EACH(key, &pass->keys.hidden) {
        buffer_clear(&detail);
        buffer_printf(&detail, "stored on %c, ", side_letter(pass->side));
        append_gap(&detail, 0, key->overdue_ms);
        buffer_append_text(&detail, " past its deadline");
        struct suspect suspect = {
            .db = pass->keys.db,
            .key = arena_copy(&survey->arena, key->name),
            .difference = DIFFERENCE_HIDDEN,
            .is_settled = true,
            .detail = arena_copy(&survey->arena, buffer_slice(&detail)).data,
        };
        ARRAY_PUSH(&survey->suspects, suspect);
    }
    pass->hidden += (int64_t)pass->keys.hidden.count;
    buffer_free(&detail);
}

/* The scan of the first node has dealt with every key that it shows. */
static bool scan_page(struct pass *pass, uint64_t *cursor, struct error *error)
{
    struct survey *survey = pass->survey;
    if (!side_scan(&survey->sides[pass->side], survey->pattern, cursor, &pass->keys, error)) {
        return false;
    }
    pass->shown += (int64_t)pass->keys.names.count;
    note_hidden(pass);
    return (pass->side == 0 || side_drop_present(&survey->sides[0], &pass->keys, error)) &&
           (pass->keys.names.count == 0 || compare_keys(pass, error));
}

static bool scan_database(struct pass *pass, int db, struct error *error)
{
    uint64_t cursor = 0;
    bool is_going;
    pass->keys.db = db;
    do {
        is_going = scan_page(pass, &cursor, error);
        key_list_clear(&pass->keys);
        progress_show("Scanning %c: %" PRId64 " keys", side_letter(pass->side), pass->shown);
    } while (is_going && cursor != 0);
    return is_going;
}

static bool is_whole(const struct survey *survey)
{
    return survey->db == EVERY_DB && strcmp(survey->pattern, "*") == 0;
}

/* A name that both nodes list is compared twice, and later counted once. */
static bool compare_libraries(struct survey *survey, struct error *error)
{
    struct pass pass = {.survey = survey, .keys.db = LIBRARIES};
    bool *is_refused = &survey->are_libraries_refused;
    bool ok = side_list_libraries(&survey->sides[0], &pass.keys, is_refused, error) &&
              side_list_libraries(&survey->sides[1], &pass.keys, is_refused, error) &&
              (*is_refused || pass.keys.names.count == 0 || compare_keys(&pass, error));
    key_list_clear(&pass.keys);
    return ok;
}

/* What a node stores beyond what it shows is hidden, provided that its count stood still. */
static bool scan_side(struct survey *survey, size_t index, struct error *error)
{
    struct side *side = &survey->sides[index];
    struct pass pass = {.survey = survey, .side = index};
    if (!side_refresh(side, error)) {
        return false;
    }
    int64_t stored = side->status.keys;
    ARRAY_EACH(db, &side->databases.numbers) {
        if ((survey->db == EVERY_DB || survey->db == *db) && !scan_database(&pass, *db, error)) {
            return false;
        }
    }
    if (!side_refresh(side, error)) {
        return false;
    }
    bool is_known = is_whole(survey) && stored == side->status.keys && pass.shown <= stored;
    survey->hidden[index] = side->lists_stored ? pass.hidden : is_known ? stored - pass.shown : -1;
    return true;
}

static enum difference difference_of(const struct suspect *suspect)
{
    return suspect->difference;
}

static int by_key(const void *a, const void *b)
{
    const struct suspect *first = a;
    const struct suspect *second = b;
    return first->db != second->db ? COMPARE(first->db, second->db)
                                   : slice_compare(first->key, second->key);
}

static int by_key_then_difference(const void *a, const void *b)
{
    int order = by_key(a, b);
    return order != 0 ? order : COMPARE(difference_of(a), difference_of(b));
}

static int by_difference_then_key(const void *a, const void *b)
{
    int order = COMPARE(difference_of(a), difference_of(b));
    return order != 0 ? order : by_key(a, b);
}

static void sort_suspects(struct survey *survey, int (*order)(const void *, const void *))
{
    if (survey->suspects.count > 0) {
        qsort(survey->suspects.items, survey->suspects.count, sizeof(struct suspect), order);
    }
}

/* A scan may return a key twice, and one node may hide a key that the other shows. */
static void drop_repeats(struct survey *survey)
{
    size_t kept = 0;
    sort_suspects(survey, by_key_then_difference);
    ARRAY_EACH(suspect, &survey->suspects) {
        if (kept == 0 || by_key(suspect, &survey->suspects.items[kept - 1]) != 0) {
            survey->suspects.items[kept++] = *suspect;
        }
    }
    survey->suspects.count = kept;
}

bool survey_run(struct survey *survey, struct error *error)
{
    progress_begin();
    int64_t offsets[SIDES] = {survey->sides[0].status.offset, survey->sides[1].status.offset};
    if (!scan_side(survey, 0, error) || !scan_side(survey, 1, error) ||
        (is_whole(survey) && !compare_libraries(survey, error))) {
        return false;
    }
    drop_repeats(survey);
    if (!survey_settle(survey, offsets, error)) {
        return false;
    }
    sort_suspects(survey, by_difference_then_key);
    ARRAY_EACH(suspect, &survey->suspects) {
        survey->counts[suspect->difference]++;
    }
    progress_clear();
    return true;
}

void survey_free(struct survey *survey)
{
    side_close(&survey->sides[0]);
    side_close(&survey->sides[1]);
    ARRAY_FREE(&survey->suspects);
    arena_free(&survey->arena);
}
