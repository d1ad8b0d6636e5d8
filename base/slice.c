#include "base/slice.h"

#include <ctype.h>

#include "base/alloc.h"

int slice_compare(struct slice a, struct slice b)
{
    size_t common = MIN(a.length, b.length);
    int order = common == 0 ? 0 : memcmp(a.data, b.data, common);
    return order != 0 ? order : COMPARE(a.length, b.length);
}

struct slice slice_trim(struct slice slice)
{
    while (slice.length > 0 && isspace((unsigned char)slice.data[0])) {
        slice = slice_skip(slice, 1);
    }
    while (slice.length > 0 && isspace((unsigned char)slice.data[slice.length - 1])) {
        slice.length--;
    }
    return slice;
}

struct slice slice_take_until(struct slice *rest, char separator)
{
    const char *found = rest->length == 0 ? NULL : memchr(rest->data, separator, rest->length);
    struct slice taken = found == NULL ? *rest : slice_head(*rest, (size_t)(found - rest->data));
    *rest = slice_skip(*rest, taken.length + (found != NULL));
    return taken;
}

char *slice_to_text(struct slice slice)
{
    char *text = allocate(slice.length + 1);
    if (slice.length > 0) {
        memcpy(text, slice.data, slice.length);
    }
    text[slice.length] = '\0';
    return text;
}

unsigned slice_flag(struct slice slice, const char *words)
{
    unsigned bit = 1;
    for (const char *word = words; *word != '\0'; bit = bit << 1 | bit >> 31) {
        size_t length = 0;
        bool is_same = true;
        for (; word[length] != ' ' && word[length] != '\0'; length++) {
            is_same =
                is_same && length < slice.length && ascii_lower(slice.data[length]) == word[length];
        }
        if (is_same && length == slice.length) {
            return bit;
        }
        word += length + (word[length] == ' ');
    }
    return 0;
}

bool slice_is_among(struct slice slice, const char *words)
{
    return slice_flag(slice, words) != 0;
}

struct slice slice_last_lines(struct slice text, size_t count)
{
    size_t start = text.length;
    while (start > 0 && (text.data[start - 1] != '\n' || count-- > 0)) {
        start--;
    }
    return slice_skip(text, start);
}

struct slice slice_without_mark(struct slice text)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    return slice_skip(text, slice_starts_with(text, byte_order_mark) ? strlen(byte_order_mark) : 0);
}

/* A lone CR ends a line too. Otherwise a comment would swallow the rest of the file. */
struct slice slice_take_line(struct slice *text)
{
    struct slice line = slice_head(*text, 0);
    while (line.length < text->length && line.data[line.length] != '\n' &&
           line.data[line.length] != '\r') {
        line.length++;
    }
    *text = slice_skip(*text, line.length);
    *text = slice_skip(*text, slice_starts_with(*text, "\r\n") ? 2 : text->length > 0);
    return line;
}
