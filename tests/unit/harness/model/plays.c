#include "tests/unit/harness/model/plays.h"

enum rig_verdict play_in_time(const char *first, struct range later_ms, const char *later)
{
    struct model_rig *rig = model_rig_new();
    enum rig_verdict verdict = model_rig_play(rig, first);
    if (later != NULL) {
        cr_assert_geq(verdict, RIG_GUESSED, "%s", first);
        rig->request.wall =
            (struct range){RIG_START_MS + later_ms.low, RIG_START_MS + later_ms.high};
        verdict = model_rig_play(rig, later);
    }
    model_rig_free(rig);
    return verdict;
}

enum rig_verdict play(const char *line)
{
    return play_in_time(line, (struct range){0}, NULL);
}

void expect_plays(const struct play *plays, size_t count)
{
    for (const struct play *each = plays; each < plays + count; each++) {
        const char *right = textf("%s -> %s", each->line, each->right);
        const char *wrong = textf("%s -> %s", each->line, each->wrong);
        cr_expect_eq(play(right), RIG_CHECKED, "not checked: %s", right);
        cr_expect_eq(play(wrong), RIG_IMPOSSIBLE, "allowed: %s", wrong);
    }
}
