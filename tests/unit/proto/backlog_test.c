#include <criterion/criterion.h>

#include "base/random.h"
#include "proto/backlog.h"

static char byte_at(int64_t offset)
{
    return (char)(offset % 251);
}

Test(backlog, holds_the_same_bytes_whether_they_are_copied_or_taken_over)
{
    struct random random = random_stream(1, "backlog");
    struct backlog backlog = {0};
    for (int round = 0; round < 60; round++) {
        struct buffer bytes = {0};
        int64_t length = random_between(&random, 1, round % 3 == 0 ? 3 * MIB : 100 * KIB);
        for (int64_t i = 0; i < length; i++) {
            buffer_append_byte(&bytes, byte_at(backlog.end + i));
        }
        backlog_take(&backlog, &bytes);
        buffer_free(&bytes);
        backlog_trim(&backlog, random_between(&random, backlog.start, backlog.end));
        for (int64_t offset = backlog.start; offset < backlog.end;) {
            struct slice held = backlog_read(&backlog, offset);
            cr_assert(held.data[0] == byte_at(offset) &&
                      held.data[held.length - 1] == byte_at(offset + held.length - 1));
            offset += (int64_t)held.length;
        }
    }
    backlog_reset(&backlog, 0);
}
