/* What the model makes of errors, of commands that it does not follow, and of the node's state. */
#include "tests/unit/harness/model/plays.h"

Test(model, a_refusal_or_an_error_about_arguments_changes_nothing)
{
    static const struct play plays[] = {
        {"SET k v -> -READONLY; GET k", "nil", "v"},
        {"SET k v EX 0 -> '-ERR invalid expire time'; GET k", "nil", "v"},
    };
    expect_plays(plays, COUNT_OF(plays));
}

Test(model, contents_that_it_cannot_follow_keep_their_ttl_and_are_learnt_again)
{
    static const struct play plays[] = {
        {"ZADD z 1 a; EXPIRE z 9; GEOADD z 1 1 b; TTL z", "9", "-1"},
        {"SET k v; PFADD other a; GET k", "v", "w"},
        {"PFADD k a; GET k -> seen; GET k", "seen", "other"},
    };
    expect_plays(plays, COUNT_OF(plays));
    cr_expect_eq(play("GEOADD z 1 1 b; ZCARD z -> 1"), RIG_GUESSED);
    cr_expect_eq(play("FCALL f 1 k -> 1"), RIG_NOT_UNDERSTOOD);
}

Test(model, a_key_may_vanish_only_where_it_may_be_evicted)
{
    struct model_rig *rig = model_rig_new();
    cr_assert_eq(model_rig_play(rig, "SET k v; GET k -> nil"), RIG_IMPOSSIBLE);
    cr_assert_str_eq(model_rig_expected(rig), "v");
    rig->may_evict = true;
    cr_assert_eq(model_rig_play(rig, "GET k -> w"), RIG_IMPOSSIBLE);
    cr_assert_eq(model_rig_play(rig, "GET k -> nil"), RIG_CHECKED);
    cr_assert_eq(model_rig_play(rig, "GET k -> v"), RIG_IMPOSSIBLE);
    model_rig_free(rig);
}
