#include <criterion/criterion.h>

#include "harness/wire/frames.h"
#include "tests/support/render.h"

static void append_long(struct buffer *out, size_t length)
{
    buffer_printf(out, "$%zu\r\n", length);
    memset(buffer_reserve(out, length), '\n', length);
    buffer_commit(out, length);
    buffer_append_text(out, "\r\n");
}

/* What the bytes come to when they arrive in pieces of that size. */
static const char *read_in_pieces(struct slice bytes, size_t piece, bool are_commands)
{
    struct frames frames = {0};
    struct buffer seen = {0};
    struct request command;
    struct resp_value reply;
    for (struct slice rest = bytes; rest.length > 0 && !frames.is_broken;
         rest = slice_skip(rest, MIN(piece, rest.length))) {
        frames_feed(&frames, slice_head(rest, piece));
        while (are_commands && frames_take_command(&frames, &command)) {
            for (size_t i = 0; i < MIN(command.count, 5); i++) {
                buffer_printf(&seen, "%.*s ", SLICE_ARGS(command.args[i]));
            }
            buffer_append_text(&seen, frames.lacks_words ? "...; " : "; ");
        }
        while (!are_commands && frames_take_reply(&frames, &reply, &(struct error){0})) {
            buffer_printf(&seen, "%c%s ", reply.type, frames.is_abridged ? "..." : "");
            resp_value_free(&reply);
        }
        cr_assert_leq(frames.unread.length, FRAME_LIMIT + piece);
    }
    cr_assert(frames.is_broken || frames.taken == (int64_t)bytes.length);
    const char *text = textf("%s%s", buffer_text(&seen), frames.is_broken ? "broken" : "");
    frames_free(&frames);
    buffer_free(&seen);
    return text;
}

static void assert_read_as(struct buffer *bytes, bool are_commands, const char *expected)
{
    static const size_t pieces[] = {50021, 64 * KIB, FRAME_LIMIT - 1, 16 * MIB};
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        cr_assert_str_eq(read_in_pieces(buffer_slice(bytes), pieces[i], are_commands), expected);
    }
    buffer_free(bytes);
}

Test(frames, a_long_command_keeps_its_short_words)
{
    struct buffer bytes = {0};
    buffer_append_text(&bytes, "PING\r\n*4\r\n$4\r\nMSET\r\n$1\r\na\r\n");
    append_long(&bytes, 3 * MIB);
    buffer_append_text(&bytes, "$1\r\nb\r\nGET a\r\n*1\r\n$x\r\n");
    assert_read_as(&bytes, true, "PING ; (abridged) MSET a (3145728 bytes) b ; GET a ; broken");
}

Test(frames, a_command_with_too_many_words_says_so)
{
    struct buffer bytes = {0};
    buffer_append_text(&bytes, "*200000\r\n");
    for (int i = 0; i < 200000; i++) {
        buffer_append_text(&bytes, "$1\r\nx\r\n");
    }
    buffer_append_text(&bytes, "PING\r\n");
    assert_read_as(&bytes, true, "(abridged) x x x x ...; PING ; ");
}

Test(frames, a_long_reply_ends_where_its_nesting_does)
{
    struct buffer bytes = {0};
    buffer_append_text(&bytes, "+OK\r\n*3\r\n%1\r\n+k\r\n");
    append_long(&bytes, 2 * MIB);
    buffer_append_text(&bytes, "*-1\r\n*2\r\n$-1\r\n$0\r\n\r\n:1\r\n");
    append_long(&bytes, FRAME_LIMIT);
    assert_read_as(&bytes, false, "+ *... : $... ");
}

Test(frames, an_attribute_in_a_long_reply_is_no_value)
{
    struct buffer bytes = {0};
    buffer_append_text(&bytes, "*2\r\n");
    append_long(&bytes, 2 * MIB);
    buffer_append_text(&bytes, "|1\r\n+k\r\n+v\r\n+last\r\n:1\r\n");
    assert_read_as(&bytes, false, "*... : ");
}
