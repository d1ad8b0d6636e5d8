#include "harness/report/json.h"

#include "base/contract.h"
#include "base/number.h"
#include "base/words.h"

json_t *json_of_text(const char *text)
{
    if (text == NULL) {
        return json_null();
    }
    struct buffer printable = {0};
    for (struct slice rest = slice_of(text); rest.length > 0;) {
        append_printable(&printable, slice_take_until(&rest, '\n'));
        buffer_append_text(&printable, rest.length > 0 ? "\n" : "");
    }
    json_t *string = json_string(buffer_text(&printable));
    buffer_free(&printable);
    return string;
}

json_t *json_of_buffer(struct buffer *text)
{
    json_t *string = json_of_text(buffer_text(text));
    buffer_free(text);
    return string;
}

json_t *json_of_word(struct slice word)
{
    if (word.data == NULL) {
        return json_null();
    }
    struct buffer text = {0};
    append_word(&text, word);
    return json_of_buffer(&text);
}

static int append_piece(const char *bytes, size_t size, void *out)
{
    buffer_append(out, (struct slice){bytes, size});
    return 0;
}

void json_append_document(struct buffer *out, json_t *value)
{
    int status = json_dump_callback(value, append_piece, out, JSON_INDENT(2));
    REQUIRE(status == 0);
    buffer_append_byte(out, '\n');
    json_decref(value);
}

void json_append_number(struct buffer *out, int64_t number)
{
    char text[NUMBER_TEXT_SIZE];
    buffer_append(out, format_int64(text, number));
    buffer_append_byte(out, ',');
}

void json_append_string(struct buffer *out, struct slice bytes)
{
    struct buffer printable = {0};
    append_printable(&printable, bytes);
    buffer_append_byte(out, '"');
    for (size_t i = 0; i < printable.length; i++) {
        char byte = printable.data[i];
        if (byte == '"' || byte == '\\' || byte == '<') {
            buffer_printf(out, "\\u%04x", byte);
        } else {
            buffer_append_byte(out, byte);
        }
    }
    buffer_append_text(out, "\",");
    buffer_free(&printable);
}

void json_close(struct buffer *out, char bracket)
{
    buffer_truncate(out, out->length - (out->data[out->length - 1] == ','));
    buffer_append_byte(out, bracket);
    buffer_append_byte(out, ',');
}
