#include "harness/report/markup.h"

#include "base/words.h"

static void append_entities(struct buffer *out, struct slice text)
{
    static const char *const entities[] = {
        ['"'] = "&quot;", ['&'] = "&amp;", ['\''] = "&#39;", ['<'] = "&lt;", ['>'] = "&gt;",
    };
    for (size_t i = 0; i < text.length; i++) {
        unsigned char byte = (unsigned char)text.data[i];
        if (byte < COUNT_OF(entities) && entities[byte] != NULL) {
            buffer_append_text(out, entities[byte]);
        } else {
            buffer_append_byte(out, text.data[i]);
        }
    }
}

void markup_escape_from(struct buffer *out, size_t mark)
{
    struct buffer printable = {0};
    append_printable(&printable, slice_skip(buffer_slice(out), mark));
    buffer_truncate(out, mark);
    append_entities(out, buffer_slice(&printable));
    buffer_free(&printable);
}

void markup_bytes(struct buffer *out, struct slice bytes)
{
    size_t mark = out->length;
    buffer_append(out, bytes);
    markup_escape_from(out, mark);
}

void markup_text(struct buffer *out, const char *text)
{
    markup_bytes(out, slice_of(text));
}

void markup_joined_lines(struct buffer *out, const char *text, const char *joint)
{
    for (struct slice rest = slice_of(text); rest.length > 0;) {
        markup_bytes(out, slice_take_until(&rest, '\n'));
        buffer_append_text(out, rest.length > 0 ? joint : "");
    }
}

void markup_lines(struct buffer *out, const char *text)
{
    markup_joined_lines(out, text, "\n");
}

void markup_element(struct buffer *out, const char *tag, const char *text)
{
    buffer_printf(out, "<%s>", tag);
    markup_lines(out, text);
    buffer_printf(out, "</%.*s>", (int)strcspn(tag, " "), tag);
}
