/* The expected bytes are what Redis 6.2 and 8.8 answered to DUMP. */
#include "harness/explore/packing.h"

#include <criterion/criterion.h>

#include "base/macros.h"

static void assert_payload(struct slice head, enum packing packing, const char *words, int version,
                           struct slice expected)
{
    struct slice items[8];
    size_t count = 0;
    for (struct slice rest = slice_of(words); rest.length > 0;) {
        items[count++] = slice_take_until(&rest, ' ');
    }
    struct buffer payload = {0};
    buffer_append(&payload, head);
    packing_put_items(&payload, packing, items, count);
    packing_put_footer(&payload, version);
    cr_expect(slice_equal(buffer_slice(&payload), expected), "%s", words);
    buffer_free(&payload);
}

#define ELEMENTS "a 7 -5 300 70000 -9000000000"

Test(packing, each_form_is_written_as_redis_writes_it)
{
    assert_payload(SLICE("\x0e\x01"), PACKING_ZIPLIST, ELEMENTS, 9,
                   SLICE("\x0e\x01&&\0\0\0\x1b\0\0\0\x06\0\0\x01"
                         "a\x03\xf8\x02\xfe\xfb\x03\xc0,\x01\x04\xf0p\x11\x01\x05\xe0\0\xe6\x8e\xe7"
                         "\xfd\xff\xff\xff\xff\t\0"
                         "8\xf1\xe6\x85\x0f]\xfe\xc4"));
    assert_payload(SLICE("\x12\x01\x02"), PACKING_LISTPACK, ELEMENTS, 14,
                   SLICE("\x12\x01\x02!!\0\0\0\x06\0\x81"
                         "a\x02\a\x01\xdf\xfb\x02\xc1,\x02\xf2p\x11\x01\x04\xf4\0\xe6\x8e\xe7\xfd"
                         "\xff\xff\xff\t\xff\x0e\0\x85\xc9~\xe6\x87T\xc7\xa8"));
    assert_payload(SLICE("\x0b"), PACKING_INTSET, "-40000 1", 9,
                   SLICE("\x0b\x10\x04\0\0\0\x02\0\0\0\xc0"
                         "c\xff\xff\x01\0\0\0\t\0:\xc9/\xb7\xb2\xa6\x8c\xd0"));
}
