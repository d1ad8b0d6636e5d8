#include "harness/history/json.h"

#include <openssl/crypto.h>

#include "base/number.h"

json_t *bytes_to_json(struct slice bytes)
{
    json_t *text = json_stringn(bytes.length > 0 ? bytes.data : "", bytes.length);
    if (text != NULL) {
        return text;
    }
    size_t size = 2 * bytes.length + 1;
    char *digits = allocate(size);
    OPENSSL_buf2hexstr_ex(digits, size, NULL, (const unsigned char *)bytes.data, bytes.length,
                          '\0');
    json_t *object = json_pack("{ss}", "hex", digits);
    free(digits);
    return object;
}

json_t *command_to_json(const struct slice *args, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(array, bytes_to_json(args[i]));
    }
    return array;
}

json_t *reply_to_json(const struct resp_value *reply)
{
    if (resp_is_aggregate(reply->type)) {
        json_t *array = json_array();
        for (size_t i = 0; i < reply->count; i++) {
            json_array_append_new(array, reply_to_json(&reply->items[i]));
        }
        return array;
    }
    switch (reply->type) {
    case RESP_NULL:
        return json_null();
    case RESP_INTEGER:
    case RESP_BOOLEAN:
        return json_integer(reply->integer);
    case RESP_ERROR:
        return json_pack("{so}", "error", bytes_to_json(reply->text));
    default:
        return bytes_to_json(reply->text);
    }
}

static bool bytes_from_hex(const struct json_item *digits, struct arena *scratch,
                           struct slice *bytes, struct error *error)
{
    size_t size = digits->text.length / 2;
    unsigned char *data = arena_allocate(scratch, size + 1);
    *bytes = (struct slice){(const char *)data, 0};
    if (!OPENSSL_hexstr2buf_ex(data, size + 1, &bytes->length, digits->text.data, '\0') ||
        2 * bytes->length != digits->text.length) {
        return error_set(error, "\"hex\" needs two hexadecimal digits for each byte");
    }
    return true;
}

bool bytes_from_json(const struct json_item *json, struct arena *scratch, struct slice *bytes,
                     struct error *error)
{
    if (item_is(json, ITEM_STRING)) {
        *bytes = json->text;
        return true;
    }
    if (item_is(json, ITEM_INTEGER)) {
        *bytes = format_int64(arena_allocate(scratch, NUMBER_TEXT_SIZE), json->integer);
        return true;
    }
    if (item_is(item_member(json, "hex"), ITEM_STRING)) {
        return bytes_from_hex(item_member(json, "hex"), scratch, bytes, error);
    }
    return error_set(error, "expected a string, a whole number or {\"hex\": \"...\"}");
}

bool command_from_json(const struct json_item *json, struct arena *scratch,
                       const struct slice **args, size_t *count, struct error *error)
{
    *count = item_is(json, ITEM_ARRAY) ? json->count : 0;
    if (*count == 0) {
        return error_set(error, "\"command\" must be a list of words, such as [\"GET\", \"x\"]");
    }
    struct slice *words = ARENA_NEW(scratch, struct slice, *count);
    *args = words;
    ITEM_EACH(word, json) {
        if (!bytes_from_json(word, scratch, words++, error)) {
            return error_wrap(error, "word %td of \"command\"", words - *args);
        }
    }
    return true;
}

static bool items_from_json(const struct json_item *json, struct arena *scratch,
                            struct resp_value *reply, struct error *error)
{
    reply->type = RESP_ARRAY;
    reply->items = ARENA_NEW(scratch, struct resp_value, json->count);
    ITEM_EACH(item, json) {
        if (!reply_from_json(item, scratch, &reply->items[reply->count++], error)) {
            return false;
        }
    }
    return true;
}

bool reply_from_json(const struct json_item *json, struct arena *scratch, struct resp_value *reply,
                     struct error *error)
{
    *reply = (struct resp_value){.type = RESP_NULL};
    if (item_is(json, ITEM_NULL)) {
        return true;
    }
    if (item_is(json, ITEM_ARRAY)) {
        return items_from_json(json, scratch, reply, error);
    }
    const struct json_item *message = item_member(json, "error");
    if (message != NULL) {
        reply->type = RESP_ERROR;
        return bytes_from_json(message, scratch, &reply->text, error);
    }
    reply->type = item_is(json, ITEM_INTEGER) ? RESP_INTEGER : RESP_BULK;
    reply->integer = reply->type == RESP_INTEGER ? json->integer : 0;
    return bytes_from_json(json, scratch, &reply->text, error);
}
