#include "tests/unit/harness/check/histories.h"

/* A snapshot of this much is allowed 1.4 s. */
#define SAVES(points)                                                                              \
    CONFIG(a, "['appendonly','yes'],['save','" points "']")                                        \
    EVENT(start, a, 1, "") INFO(a, 5, 0, "'memory':1000000") LASTSAVE(10, 1)
#define LASTSAVE(time, reply) OP(1, a, "'LASTSAVE'", time, #reply)

static const enum check_id check = CHECK_LOST_WRITE;

Test(missed_save, lastsave_moves_once_a_save_point_has_had_its_time)
{
    assert_check(check, VERDICT_VIOLATION, "despite its save points",
                 SAVES("1 1") SET(a, 1011, v) LASTSAVE(6312, 1));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 SAVES("1 1") SET(a, 1011, v) LASTSAVE(6311, 1));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 SAVES("1 1") SET(a, 1011, v) LASTSAVE(9000, 2));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 SAVES("1 1") SET(a, 1010, v) LASTSAVE(9000, 1));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 SAVES("1 2") SET(a, 1011, v) LASTSAVE(9000, 1));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 SAVES("1 1") SET(a, 1011, v) EVENT(disk_fault, a, 1012, "") LASTSAVE(9000, 1));
}
