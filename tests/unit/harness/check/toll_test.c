#include "tests/unit/harness/check/histories.h"

#define REFUSED(node, start)                                                                       \
    OP(1, node, "'SET','k','x'", start, "{'error':'NOREPLICAS Not enough'}")
#define VOTER(name) "{'event':'node','node':'" #name "','sentinel':true}\n"
#define VOTERS PAIR VOTER(s1) VOTER(s2) VOTER(s3)
#define CUT(voter, start) EVENT(partition, a, start, ",'peer':'" #voter "'")
#define ELECTED(start) EVENT(promote, b, start, ",'by':'s2 and s3'")

static struct write_toll toll_of(const char *lines)
{
    struct judgement judgement = judge_lines(lines, NULL);
    struct write_toll toll = judgement.writes;
    judgement_free(&judgement);
    return toll;
}

Test(toll, counts_the_writes_that_the_heir_never_got)
{
#define WRITES                                                                                     \
    LINKED SET(a, 10, one) STREAM("'SET','k','one'", 30, 11) SET(a, 20, two) SET(a, 30, three)
    struct write_toll toll = toll_of(WRITES EVENT(promote, b, 40, "") SET(b, 50, four));
    cr_assert_eq(toll.acknowledged, 4);
    cr_assert_eq(toll.lost, 2);
    cr_assert_eq(toll_of(WRITES).lost, 0);
    /* An election that is undone loses the heir's writes instead. */
    cr_assert_eq(toll_of(WRITES EVENT(promote, b, 40, "") SET(b, 50, four)
                             EVENT(follow, b, 60, ",'peer':'a'"))
                     .lost,
                 1);
}

Test(toll, measures_from_a_failure_to_the_next_write)
{
    cr_assert_eq(toll_of(SET(a, 10, one) SET(a, 5000, two)).unavailable_us, 0);
    cr_assert_eq(
        toll_of(SET(a, 10, one) REFUSED(a, 100) REFUSED(a, 200) SET(a, 700, two)).unavailable_us,
        600000);
    cr_assert_eq(toll_of(REFUSED(a, 100) REFUSED(a, 200)).unavailable_us, 100000);
    cr_assert_eq(toll_of(PAIR EVENT(kill, a, 100, "") ELECTED(500) SET(b, 900, one)).unavailable_us,
                 799900);
}

Test(toll, names_the_minority_side_only_where_there_was_one)
{
    assert_check(
        CHECK_LOST_WRITE, VERDICT_ANOMALY,
        "because s2 and s3 promoted b without it; a took writes for 14 s on the minority side.",
        VOTERS CUT(s2, 1000) CUT(s3, 1000) ELECTED(3000) SET(a, 15000, one) GET(b, 16000, "null"));
    assert_check(CHECK_LOST_WRITE, VERDICT_ANOMALY, "because s2 and s3 promoted b without it.",
                 VOTERS CUT(s2, 1000) ELECTED(3000) SET(a, 15000, one) GET(b, 16000, "null"));
}
