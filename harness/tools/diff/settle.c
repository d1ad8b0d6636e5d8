/*
 * Reads the suspects again until each has a verdict.
 *
 * Between two readings, both nodes reach an offset that neither had passed at the first. So a key
 * that reads the same both times on each node differs at that offset, unless it changed and
 * changed back. While writes flow, more readings guard against that.
 */
#include "harness/cli/terminal.h"
#include "harness/tools/diff/survey.h"

#define POLL_PAUSE (10 * MILLISECOND)

enum {
    MOST_ROUNDS = 8,
    STEADY_UNDER_WRITES = 4,
    KEYS_AT_ONCE = 500,
};

struct round {
    struct survey *survey;
    bool is_level;     /* neither node is known to be behind the other */
    int steady_enough; /* how many more readings must agree with one that shows a difference */
    struct key_list keys;
    struct suspect *suspects[KEYS_AT_ONCE];
};

static bool refresh(struct survey *survey, struct error *error)
{
    if (!side_refresh(&survey->sides[0], error) || !side_refresh(&survey->sides[1], error)) {
        return false;
    }
    const char *id = survey->sides[0].status.id;
    survey->share_history = id[0] != '\0' && strcmp(id, survey->sides[1].status.id) == 0;
    return true;
}

static bool is_syncing(const struct side *side)
{
    return side->status.is_replica && !side->status.link_up;
}

/* With different IDs the offsets say nothing, but a replica without a link may yet catch up. */
static bool has_reached(const struct survey *survey, int64_t offset)
{
    const struct side *sides = survey->sides;
    if (!survey->share_history) {
        return !is_syncing(&sides[0]) && !is_syncing(&sides[1]);
    }
    return MIN(sides[0].status.offset, sides[1].status.offset) >= offset;
}

static bool level(struct round *round, struct error *error)
{
    struct survey *survey = round->survey;
    struct remote *remote = &survey->sides[0].remote;
    struct mono_time deadline = mono_after(host_now(remote->host), survey->wait_us);
    if (!refresh(survey, error)) {
        return false;
    }
    int64_t offset = MAX(survey->sides[0].status.offset, survey->sides[1].status.offset);
    while (!has_reached(survey, offset) && mono_before(host_now(remote->host), deadline)) {
        progress_show("Waiting for a replica to catch up");
        if (!remote_pause(remote, POLL_PAUSE, error) || !refresh(survey, error)) {
            return false;
        }
    }
    round->is_level = has_reached(survey, offset);
    return true;
}

static void judge(const struct round *round, struct suspect *suspect, const struct key_state *a,
                  const struct key_state *b)
{
    struct buffer detail = {0};
    enum difference now = states_compare(a, b, &detail);
    uint64_t fingerprints[SIDES] = {state_fingerprint(a), state_fingerprint(b)};
    bool is_steady = memcmp(fingerprints, suspect->fingerprints, sizeof fingerprints) == 0;
    memcpy(suspect->fingerprints, fingerprints, sizeof fingerprints);
    suspect->steady_readings = is_steady ? suspect->steady_readings + 1 : 0;

    if (now == DIFFERENCE_NONE) {
        suspect->is_settled = true;
        now = DIFFERENCE_LAG;
    } else if (now != DIFFERENCE_DIVERGED) {
        suspect->is_settled = now == suspect->difference || !round->is_level;
    } else if (!round->is_level) {
        suspect->is_settled = true;
        now = DIFFERENCE_BEHIND;
    } else {
        suspect->is_settled = suspect->steady_readings >= round->steady_enough;
    }
    suspect->difference = now;
    if (suspect->detail == NULL || strcmp(suspect->detail, buffer_text(&detail)) != 0) {
        suspect->detail = arena_copy(&round->survey->arena, buffer_slice(&detail)).data;
    }
    buffer_free(&detail);
}

static bool read_again(struct round *round, struct error *error)
{
    if (round->keys.names.count == 0) {
        return true;
    }
    struct side *sides = round->survey->sides;
    struct batch a = {0};
    struct batch b = {0};
    bool is_read = side_read(&sides[0], &round->keys, &a, error) &&
                   side_read(&sides[1], &round->keys, &b, error);
    for (size_t i = 0; is_read && i < round->keys.names.count; i++) {
        judge(round, round->suspects[i], &a.states[i], &b.states[i]);
    }
    batch_free(&a);
    batch_free(&b);
    key_list_clear(&round->keys);
    return is_read;
}

static bool read_unsettled(struct round *round, struct error *error)
{
    ARRAY_EACH(suspect, &round->survey->suspects) {
        if (suspect->is_settled) {
            continue;
        }
        bool is_full = round->keys.names.count == KEYS_AT_ONCE || suspect->db != round->keys.db;
        if (is_full && !read_again(round, error)) {
            return false;
        }
        round->keys.db = suspect->db;
        round->suspects[round->keys.names.count] = suspect;
        ARRAY_PUSH(&round->keys.names, suspect->key);
        progress_show("Reading the keys that differ again");
    }
    return read_again(round, error);
}

static bool has_unsettled(const struct survey *survey)
{
    ARRAY_EACH(suspect, &survey->suspects) {
        if (!suspect->is_settled) {
            return true;
        }
    }
    return false;
}

bool survey_settle(struct survey *survey, const int64_t offsets[SIDES], struct error *error)
{
    struct round round = {.survey = survey};
    for (int i = 0; i < MOST_ROUNDS && has_unsettled(survey); i++) {
        if (!level(&round, error)) {
            return false;
        }
        bool is_quiet = survey->share_history && offsets[0] == survey->sides[0].status.offset &&
                        offsets[1] == survey->sides[1].status.offset;
        round.steady_enough = is_quiet ? 1 : STEADY_UNDER_WRITES;
        if (!read_unsettled(&round, error)) {
            return false;
        }
    }
    ARRAY_EACH(suspect, &survey->suspects) {
        suspect->difference = suspect->is_settled ? suspect->difference : DIFFERENCE_CHANGING;
    }
    return refresh(survey, error);
}
