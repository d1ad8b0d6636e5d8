#include "tests/unit/harness/model/plays.h"

#define TWO "MSET a xabcd b abdc -> OK; "

Test(model_subsequences, any_longest_one_is_right_and_nothing_else)
{
    static const struct play plays[] = {
        {TWO "LCS a b LEN", "3", "2"},
        {TWO "LCS a b", "abc", "ab"},
        {TWO "LCS a b", "abd", "acd"},
        {TWO "LCS a none LEN", "0", "1"},
        {TWO "LCS a b IDX", "[ matches [ [ [ 3 3 ] [ 3 3 ] ] [ [ 1 2 ] [ 0 1 ] ] ] len 3 ]",
         "[ matches [ [ [ 1 2 ] [ 0 1 ] ] ] len 3 ]"},
        {TWO "LCS a b IDX MINMATCHLEN 2 WITHMATCHLEN",
         "[ matches [ [ [ 1 2 ] [ 0 1 ] 2 ] ] len 3 ]",
         "[ matches [ [ [ 0 1 ] [ 0 1 ] 2 ] ] len 3 ]"},
    };
    expect_plays(plays, COUNT_OF(plays));
}
