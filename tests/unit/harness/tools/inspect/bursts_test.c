#include <criterion/criterion.h>
#include <inttypes.h>

#include "base/buffer.h"
#include "harness/tools/inspect/bursts.h"

static struct bursts bursts;
static struct buffer shares;

static void forget(void)
{
    bursts_free(&bursts);
    buffer_free(&shares);
}

TestSuite(bursts, .fini = forget);

/* Each name is `head`, a number spelt with `alphabet`, and `tail`. */
static void add(int count, const char *head, char alphabet, const char *tail, int64_t second,
                bool is_field)
{
    for (int i = 0; i < count; i++) {
        char *name = text_format("%s%c%c%c%s", head, alphabet + i / 100, alphabet + i / 10 % 10,
                                 alphabet + i % 10, tail);
        bursts_add(&bursts, slice_of(name), is_field, (struct wall_time){second * 1000 + i});
        free(name);
    }
}

static const char *shares_of_largest(void)
{
    bursts_finish(&bursts);
    cr_assert_gt(bursts.list.count, 0);
    ARRAY_EACH(share, &bursts.list.items[0].prefixes) {
        buffer_printf(&shares, "%s=%" PRIu64 " ", share->text, share->count);
    }
    return buffer_text(&shares);
}

Test(bursts, are_split_by_the_longest_prefixes_that_say_something)
{
    add(500, "app:v2:page:", '0', "", 50, false);
    add(300, "app:v2:user:", '0', ":cart", 50, false);
    add(10, "rare:", '0', "", 50, false);
    add(400, "later:", '0', "", 500, false);
    cr_assert_str_eq(shares_of_largest(), "app:v2:page:=500 app:v2:user:=300 ");
    cr_assert(bursts.list.count == 2 && bursts.list.items[0].keys == 810);
}

Test(bursts, names_in_the_middle_of_keys_do_not_split_a_prefix)
{
    add(900, "user:", 'a', ":cart", 50, false);
    add(100, "job_", '0', "", 50, false);
    cr_assert_str_eq(shares_of_largest(), "user:=900 job_=100 ");
}

Test(bursts, fields_make_one_even_in_a_steady_flow_of_keys)
{
    for (int second = 0; second < 120; second++) {
        add(100, "steady:", '0', "", second, false);
    }
    add(200, "cart:", '0', "", 60, true);
    cr_assert_str_eq(shares_of_largest(), "cart:=200 steady:=100 ");
    cr_assert(bursts.list.count == 1 && bursts.list.items[0].fields == 200);
}
