#include <criterion/criterion.h>

#include "base/macros.h"
#include "store/entry.h"

Test(entry, a_typical_cached_string_fits_one_cache_line)
{
    struct entry *entry =
        entry_new_string(SLICE("key:000000001"), SLICE("0123456789abcdef0123456789abcdef"));
    cr_assert_eq(entry_footprint(entry), 64);
    entry_free(entry);
}

Test(entry, resizing_across_the_long_form_keeps_key_prefix_and_deadline)
{
    const size_t lengths[] = {3, 255, 256, 70000, 256, 255, 3};
    struct entry *entry = entry_new_string(SLICE("key"), SLICE("abc"));
    entry_set_deadline(entry, (struct wall_time){42});
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        entry = entry_resize_string(entry, lengths[i]);
        struct slice string = entry_string(entry);
        cr_assert(slice_equal(entry_key(entry), SLICE("key")));
        cr_assert_eq(string.length, lengths[i]);
        cr_assert(slice_starts_with(string, "abc"));
        cr_assert(lengths[i] == 3 || string.data[lengths[i] - 1] == '\0');
        cr_assert(entry_has_deadline(entry) && entry->deadline.ms == 42);
    }
    entry_free(entry);
}

Test(entry, keys_of_every_length_near_the_long_form_survive_a_rename)
{
    static const char name[300] = "name";
    struct entry *entry = entry_new_string(SLICE(""), SLICE("value"));
    for (size_t length = 250; length < 260; length++) {
        entry = entry_rename(entry, (struct slice){name, length});
        cr_assert(slice_equal(entry_key(entry), (struct slice){name, length}));
        cr_assert(slice_equal(entry_string(entry), SLICE("value")));
    }
    entry_free(entry);
}

Test(entry, is_alive_during_the_millisecond_of_its_deadline)
{
    struct entry *entry = entry_new_string(SLICE("k"), SLICE("v"));
    cr_assert_not(entry_is_expired(entry, (struct wall_time){INT64_MAX}));
    entry_set_deadline(entry, (struct wall_time){100});
    cr_assert_not(entry_is_expired(entry, (struct wall_time){100}));
    cr_assert(entry_is_expired(entry, (struct wall_time){101}));
    entry_free(entry);
}
