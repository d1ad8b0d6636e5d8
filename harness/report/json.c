#include "harness/report/json.h"

#include "base/contract.h"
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
