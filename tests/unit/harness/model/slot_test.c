#include "harness/model/slot.h"

#include <criterion/criterion.h>

/* As CLUSTER KEYSLOT gives them. */
Test(slots, come_from_the_key_or_its_tag)
{
    cr_assert_eq(slot_of_key(SLICE("123456789")), 12739);
    cr_assert_eq(slot_of_key(SLICE("")), 0);
    cr_assert_eq(slot_of_key(SLICE("x{b}{c}")), 3300);
    cr_assert_eq(slot_of_key(SLICE("x{{b}}")), slot_of_key(SLICE("{b")));
    cr_assert_neq(slot_of_key(SLICE("{b")), 3300);
    cr_assert_neq(slot_of_key(SLICE("{}{b}")), 3300);
}
