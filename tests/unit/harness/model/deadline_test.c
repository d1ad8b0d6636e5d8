#include "tests/unit/harness/model/plays.h"

Test(model_deadline, a_reply_is_judged_by_where_the_clock_may_have_been)
{
    static const char key[] = "SET k v PX 100";
    static const char field[] = "HSET h f v g w; HPEXPIRE h 100 FIELDS 1 f";
    static const struct {
        const char *first;
        struct range later_ms;
        const char *later;
        enum rig_verdict verdict;
    } cases[] = {
        {key, {99, 99}, "GET k -> nil", RIG_IMPOSSIBLE},
        {key, {100, 100}, "GET k -> nil", RIG_CHECKED},
        {key, {100, 100}, "GET k -> v", RIG_CHECKED},
        {key, {101, 101}, "GET k -> v", RIG_IMPOSSIBLE},
        {key, {90, 110}, "GET k -> v; GET k -> nil", RIG_CHECKED},
        {key, {90, 110}, "GET k -> nil; GET k -> v", RIG_IMPOSSIBLE},
        {key, {90, 110}, "MULTI; GET k -> v; GET k -> nil", RIG_IMPOSSIBLE},
        {key, {10, 20}, "PTTL k -> 79", RIG_IMPOSSIBLE},
        {key, {10, 20}, "PTTL k -> 80", RIG_CHECKED},
        {key, {10, 20}, "PTTL k -> 90", RIG_CHECKED},
        {key, {10, 20}, "PTTL k -> 91", RIG_IMPOSSIBLE},
        {key, {101, 101}, "APPEND k w -> 1; TTL k -> -1", RIG_CHECKED},
        {key, {101, 101}, "PERSIST k -> 1", RIG_IMPOSSIBLE},
        {field, {99, 99}, "HGET h f -> nil", RIG_IMPOSSIBLE},
        {field, {101, 101}, "HGET h f -> v", RIG_IMPOSSIBLE},
        {field, {101, 101}, "HLEN h -> 2", RIG_CHECKED},
        {field, {101, 101}, "HLEN h -> 1", RIG_CHECKED},
        {field, {101, 101}, "HLEN h -> 0", RIG_IMPOSSIBLE},
        {field, {101, 101}, "HDEL h f -> 1", RIG_IMPOSSIBLE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_expect_eq(play_in_time(cases[i].first, cases[i].later_ms, cases[i].later),
                     cases[i].verdict, "case %zu: %s", i, cases[i].later);
    }
}
