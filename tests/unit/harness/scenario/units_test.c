#include <criterion/criterion.h>

#include "base/clock.h"
#include "harness/scenario/units.h"

Test(units, a_time_may_have_several_terms_and_each_needs_its_unit)
{
    int64_t value;
    cr_assert(unit_parse(&unit_duration, SLICE("1m30s"), &value) && value == 90 * SECOND);
    cr_assert(unit_parse(&unit_offset, SLICE("-1h 0.5 min"), &value) && value == -3630 * SECOND);
    cr_assert(unit_parse(&unit_duration, SLICE("0"), &value) && value == 0);
    static const char *const refused[] = {"", "5", "1m30", "1m0", "1 000ms", "1m-30s", "1m.5s"};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        cr_assert_not(unit_parse(&unit_duration, slice_of(refused[i]), &value), "%s", refused[i]);
    }
    cr_assert_not(unit_parse(&unit_bytes, SLICE("1k5"), &value));
}
