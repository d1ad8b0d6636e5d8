#include "base/words.h"

#include <ctype.h>
#include <stdint.h>

static const char escape_letters[] = "nrtba";
static const char escaped_bytes[] = "\n\r\t\b\a";

/* The character of `to` at the position where `from` has `c`, or 0. */
static char translate(char c, const char *from, const char *to)
{
    const char *found = c == '\0' ? NULL : strchr(from, c);
    return (char)(found == NULL ? '\0' : to[found - from]);
}

static int hex_value(char digit)
{
    return isdigit((unsigned char)digit) ? digit - '0' : ascii_lower(digit) - 'a' + 10;
}

/* `rest` starts at a backslash that has at least one byte after it. */
static char take_escape(struct slice *rest)
{
    const char *at = rest->data;
    if (rest->length >= 4 && at[1] == 'x' && isxdigit((unsigned char)at[2]) &&
        isxdigit((unsigned char)at[3])) {
        *rest = slice_skip(*rest, 4);
        return (char)(hex_value(at[2]) * 16 + hex_value(at[3]));
    }
    *rest = slice_skip(*rest, 2);
    char byte = translate(at[1], escape_letters, escaped_bytes);
    return (char)(byte != '\0' ? byte : at[1]);
}

static bool at_word_end(struct slice rest)
{
    return rest.length == 0 || isspace((unsigned char)*rest.data);
}

static bool take_quoted(struct slice *rest, struct buffer *out)
{
    char quote = *rest->data;
    *rest = slice_skip(*rest, 1);
    while (rest->length > 0 && *rest->data != quote) {
        if (*rest->data == '\\' && rest->length > 1 && (quote == '"' || rest->data[1] == quote)) {
            buffer_append_byte(out, take_escape(rest));
        } else {
            buffer_append_byte(out, *rest->data);
            *rest = slice_skip(*rest, 1);
        }
    }
    if (rest->length == 0) {
        return false;
    }
    *rest = slice_skip(*rest, 1);
    return at_word_end(*rest);
}

static bool take_word(struct slice *rest, struct buffer *out)
{
    while (!at_word_end(*rest)) {
        if (*rest->data == '"' || *rest->data == '\'') {
            return take_quoted(rest, out);
        }
        buffer_append_byte(out, *rest->data);
        *rest = slice_skip(*rest, 1);
    }
    return true;
}

bool words_split(struct words *words, struct slice line)
{
    struct buffer *storage = &words->storage;
    words->list.count = 0;
    buffer_clear(storage);
    /* Unquoting never lengthens a word, so the storage will not move under the slices. */
    buffer_reserve(storage, line.length + 1);

    while ((line = slice_trim(line)).length > 0) {
        size_t start = storage->length;
        if (!take_word(&line, storage)) {
            return false;
        }
        ARRAY_PUSH(&words->list, (struct slice){storage->data + start, storage->length - start});
        buffer_append_byte(storage, '\0');
    }
    return true;
}

bool words_split_directive(struct words *words, struct slice line, struct error *error)
{
    if (memchr(line.data, '\0', line.length) != NULL) {
        return error_set(error, "a NUL byte; save the file as UTF-8");
    }
    line = slice_trim(line);
    return words_split(words, slice_starts_with(line, "#") ? SLICE("") : line) ||
           error_set(error, "a quote is not closed, or has text right after it");
}

void words_free(struct words *words)
{
    ARRAY_FREE(&words->list);
    buffer_free(&words->storage);
}

/* The length of the character that starts `text`, or 0 if it is malformed, a control character,
 * or one that reorders or breaks the line. */
static size_t printable_length(struct slice text)
{
    static const uint32_t smallest[] = {0, 0, 0xa0, 0x800, 0x10000};
    unsigned char lead = (unsigned char)*text.data;
    if (lead < 0x80) {
        return lead >= ' ' && lead != 0x7f;
    }
    size_t length = (size_t)__builtin_clz(~((unsigned)lead << 24));
    if (length < 2 || length > 4 || length > text.length) {
        return 0;
    }
    uint32_t code = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text.data[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text.data[i] & 0x3f);
    }
    bool is_character = code >= smallest[length] && code <= 0x10ffff &&
                        (code < 0xd800 || code > 0xdfff) && (code & 0xfffe) != 0xfffe;
    bool moves_text = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return is_character && !moves_text ? length : 0;
}

static void append_in_quotes(struct buffer *out, struct slice word, size_t longest_character)
{
    buffer_append_byte(out, '"');
    while (word.length > 0) {
        size_t length = printable_length(slice_head(word, longest_character));
        char letter = translate(*word.data, escaped_bytes, escape_letters);
        if (*word.data == '"' || *word.data == '\\') {
            buffer_printf(out, "\\%c", *word.data);
        } else if (letter != '\0') {
            buffer_printf(out, "\\%c", letter);
        } else if (length == 0) {
            buffer_printf(out, "\\x%02x", (unsigned char)*word.data);
        } else {
            buffer_append(out, slice_head(word, length));
        }
        word = slice_skip(word, MAX(length, 1));
    }
    buffer_append_byte(out, '"');
}

void append_quoted(struct buffer *out, struct slice word)
{
    append_in_quotes(out, word, 1);
}

void append_word(struct buffer *out, struct slice word)
{
    struct slice rest = word;
    while (rest.length > 0 && printable_length(rest) > 0 && strchr(" \"'", *rest.data) == NULL) {
        rest = slice_skip(rest, printable_length(rest));
    }
    if (word.length > 0 && rest.length == 0) {
        buffer_append(out, word);
    } else {
        append_in_quotes(out, word, SIZE_MAX);
    }
}

void append_printable(struct buffer *out, struct slice text)
{
    while (text.length > 0) {
        size_t length = printable_length(text);
        if (length == 0) {
            buffer_printf(out, "\\x%02x", (unsigned char)*text.data);
        } else {
            buffer_append(out, slice_head(text, length));
        }
        text = slice_skip(text, MAX(length, 1));
    }
}
