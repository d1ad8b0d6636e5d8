/* Jansson is the oracle. */
#include <criterion/criterion.h>
#include <jansson.h>

#include "base/random.h"
#include "harness/history/json_line.h"

static bool is_same(const struct json_item *item, const json_t *json)
{
    static const json_type types[] = {JSON_NULL, JSON_FALSE,  JSON_TRUE,  JSON_INTEGER,
                                      JSON_REAL, JSON_STRING, JSON_ARRAY, JSON_OBJECT};
    bool same =
        json != NULL && json_typeof(json) == types[item->type] &&
        item->integer == json_integer_value(json) &&
        item->count == json_array_size(json) + json_object_size(json) &&
        slice_equal(item->text, (struct slice){json_string_value(json), json_string_length(json)});
    size_t index = 0;
    ITEM_EACH(each, item) {
        same = same &&
               is_same(each, item->type == ITEM_ARRAY ? json_array_get(json, index++)
                                                      : json_object_get(json, each->name.data));
    }
    return same;
}

/* Returns whether the text is JSON. */
static bool expect_agreement(struct buffer *text)
{
    struct json_line line = {0};
    const struct json_item *item = json_line_parse(&line, buffer_slice(text));
    json_t *json = json_loads(buffer_text(text),
                              JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, NULL);
    bool is_json = json != NULL;
    if (item == NULL ? is_json : !is_same(item, json)) {
        cr_assert_fail("%s", buffer_text(text));
    }
    json_decref(json);
    json_line_free(&line);
    buffer_free(text);
    return is_json;
}

Test(json_line, agrees_on_lines_with_random_damage)
{
    static const char *const sound[] = {
        "{\"client\": 0, \"command\": [\"SET\", {\"hex\": \"ff\"}], \"end\": null, \"c\": true}",
        "[9223372036854775807, -9223372036854775808, -0, 1.5e308, 0.0E-999, false, {}, []]",
        "{\"\\u0001a\": \"\\u0000\\ud83d\\uDE00\\u07ff\\uffff\\n\\/\\\\\", \"\\u0001\": 1}",
        "\"\xc2\x80 \xe0\xa0\x80 \xed\x9f\xbf \xf0\x90\x80\x80 \xf4\x8f\xbf\xbf\"",
    };
    static const char bytes[] =
        "{}[],:\"\\ \t\r\f0189-+.eEudac\x7f\x80\x8f\x90\x9f\xa0\xc1\xf5\xf8";
    struct random random = random_stream(1, "damage");
    size_t accepted = 0;
    for (int round = 0; round < 40000; round++) {
        struct buffer text = {0};
        buffer_append_text(&text, sound[random_below(&random, COUNT_OF(sound))]);
        for (int edits = round % 3; edits > 0; edits--) {
            size_t at = random_below(&random, text.length);
            uint64_t kind = random_below(&random, 3);
            if (kind != 0) {
                memmove(text.data + at, text.data + at + 1, text.length - at - 1);
                buffer_truncate(&text, text.length - 1);
            }
            if (kind != 1) {
                buffer_insert(&text, at,
                              (struct slice){&bytes[random_below(&random, sizeof bytes - 1)], 1});
            }
        }
        accepted += expect_agreement(&text);
    }
    cr_assert(accepted > 15000 && accepted < 30000, "%zu", accepted);
}

Test(json_line, refuses_nesting_past_2048)
{
    for (int depth = 2047; depth <= 2048; depth++) {
        struct buffer text = {0};
        buffer_append_byte(&text, '1');
        for (int i = 0; i < depth; i++) {
            buffer_insert(&text, 0, SLICE("["));
            buffer_append_byte(&text, ']');
        }
        cr_expect_eq(expect_agreement(&text), depth == 2047);
    }
}

Test(json_line, finds_a_repeated_name_among_few_or_many)
{
    for (int count = 1; count < 40; count++) {
        for (int last = 0; last <= count; last++) {
            struct buffer text = {0};
            for (int i = 0; i < count; i++) {
                buffer_printf(&text, "%c\"m%d\": 0", i == 0 ? '{' : ',', i);
            }
            buffer_printf(&text, ",\"m%d\": 0}", last);
            cr_expect_eq(expect_agreement(&text), last == count);
        }
    }
}
