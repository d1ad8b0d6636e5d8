#include <criterion/criterion.h>
#include <stdio.h>

#include "harness/tools/diff/state.h"
#include "tests/support/render.h"

static struct key_state key_at(int64_t now_ms, const char *type, int64_t deadline_ms)
{
    struct key_state state = {.deadline_ms = deadline_ms, .before_ms = now_ms, .after_ms = now_ms};
    snprintf(state.type, sizeof state.type, "%s", type);
    return state;
}

static struct key_state with_elements(struct key_state state, struct element *elements,
                                      size_t count)
{
    state.elements.items = elements;
    state.elements.count = count;
    return state;
}

/* The order of the two nodes must not matter. */
static void assert_difference(struct key_state a, struct key_state b, enum difference expected,
                              const char *detail)
{
    struct buffer text = {0};
    cr_assert_eq(states_compare(&a, &b, &text), expected, "%s", buffer_text(&text));
    cr_assert_eq(states_compare(&b, &a, NULL), expected);
    assert_contains(buffer_text(&text), detail);
    buffer_free(&text);
}

Test(diff_state, a_missing_key_is_skew_only_if_it_is_due_by_the_clock_of_the_node_that_lacks_it)
{
    struct key_state key = key_at(1000, "string", 2000);
    assert_difference(key, key_at(2000, "", 0), DIFFERENCE_SKEW, "expired by B's clock");
    assert_difference(key, key_at(1999, "", 0), DIFFERENCE_DIVERGED, "missing on B");
    assert_difference(key_at(1000, "string", NO_DEADLINE), key_at(9000, "", 0), DIFFERENCE_DIVERGED,
                      "missing on B");
}

Test(diff_state, a_key_that_is_shown_after_its_deadline_is_no_skew)
{
    assert_difference(key_at(2002, "string", 2000), key_at(2002, "", 0), DIFFERENCE_DIVERGED,
                      "missing on B");
}

Test(diff_state, deadlines_are_exact_unless_one_was_worked_out_from_a_ttl)
{
    struct key_state estimated = key_at(0, "string", 5000);
    assert_difference(estimated, key_at(0, "string", 5001), DIFFERENCE_DIVERGED, "later on B");
    estimated.error_ms = 2;
    assert_difference(estimated, key_at(0, "string", 5050), DIFFERENCE_NONE, "");
    assert_difference(estimated, key_at(0, "string", 5051), DIFFERENCE_DIVERGED, "later on B");
    assert_difference(estimated, key_at(3000, "string", 8000), DIFFERENCE_SKEW, "clocks differ");
    assert_difference(estimated, key_at(0, "string", NO_DEADLINE), DIFFERENCE_DIVERGED,
                      "none on B");
}

Test(diff_state, the_worst_field_is_named)
{
    struct element mine[] = {{SLICE("due"), .deadline_ms = 50},
                             {SLICE("kept"), 1, .deadline_ms = NO_DEADLINE}};
    struct element other = mine[1];
    struct key_state a = with_elements(key_at(0, "hash", NO_DEADLINE), mine, 2);
    struct key_state b = with_elements(key_at(100, "hash", NO_DEADLINE), &other, 1);
    assert_difference(a, b, DIFFERENCE_SKEW, "field due: expired");
    other.digest = 2;
    assert_difference(a, b, DIFFERENCE_DIVERGED, "field kept: the values differ");
    other.is_unknown = true;
    assert_difference(a, b, DIFFERENCE_SKEW, "field due: expired");
}

Test(diff_state, a_hash_ends_with_its_last_field)
{
    struct element fields[] = {{SLICE("f"), .deadline_ms = 50}, {SLICE("g"), .deadline_ms = 90}};
    struct key_state hash = with_elements(key_at(0, "hash", NO_DEADLINE), fields, 2);
    assert_difference(hash, key_at(90, "", 0), DIFFERENCE_SKEW, "expired");
    assert_difference(hash, key_at(89, "", 0), DIFFERENCE_DIVERGED, "missing");
}

Test(diff_state, values_of_an_unknown_type_are_equal_or_else_not_compared)
{
    struct key_state a = key_at(0, "module", NO_DEADLINE);
    a.is_opaque = true;
    struct key_state b = a;
    cr_assert(states_hide_values(&a, &b));
    a.digest = b.digest = 1;
    cr_assert_not(states_hide_values(&a, &b));
    b.digest = 2;
    cr_assert(states_hide_values(&a, &b));
    assert_difference(a, b, DIFFERENCE_NONE, "");
    b.deadline_ms = 5;
    assert_difference(a, b, DIFFERENCE_DIVERGED, "has a TTL on B");
}
