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

static bool bytes_from_hex(const json_t *digits, struct arena *scratch, struct slice *bytes,
                           struct error *error)
{
    size_t size = json_string_length(digits) / 2;
    unsigned char *data = arena_allocate(scratch, size + 1);
    *bytes = (struct slice){(const char *)data, 0};
    if (!OPENSSL_hexstr2buf_ex(data, size + 1, &bytes->length, json_string_value(digits), '\0') ||
        2 * bytes->length != json_string_length(digits)) {
        return error_set(error, "\"hex\" needs two hexadecimal digits for each byte");
    }
    return true;
}

bool bytes_from_json(const json_t *json, struct arena *scratch, struct slice *bytes,
                     struct error *error)
{
    if (json_is_string(json)) {
        *bytes = (struct slice){json_string_value(json), json_string_length(json)};
        return true;
    }
    if (json_is_integer(json)) {
        *bytes = format_int64(arena_allocate(scratch, NUMBER_TEXT_SIZE), json_integer_value(json));
        return true;
    }
    if (json_is_string(json_object_get(json, "hex"))) {
        return bytes_from_hex(json_object_get(json, "hex"), scratch, bytes, error);
    }
    return error_set(error, "expected a string, a whole number or {\"hex\": \"...\"}");
}

bool command_from_json(const json_t *json, struct arena *scratch, const struct slice **args,
                       size_t *count, struct error *error)
{
    *count = json_array_size(json);
    if (*count == 0) {
        return error_set(error, "\"command\" must be a list of words, such as [\"GET\", \"x\"]");
    }
    struct slice *words = ARENA_NEW(scratch, struct slice, *count);
    *args = words;
    for (size_t i = 0; i < *count; i++) {
        if (!bytes_from_json(json_array_get(json, i), scratch, &words[i], error)) {
            return error_wrap(error, "word %zu of \"command\"", i + 1);
        }
    }
    return true;
}

static bool items_from_json(const json_t *json, struct arena *scratch, struct resp_value *reply,
                            struct error *error)
{
    reply->type = RESP_ARRAY;
    reply->count = json_array_size(json);
    reply->items = ARENA_NEW(scratch, struct resp_value, reply->count);
    for (size_t i = 0; i < reply->count; i++) {
        if (!reply_from_json(json_array_get(json, i), scratch, &reply->items[i], error)) {
            return false;
        }
    }
    return true;
}

bool reply_from_json(const json_t *json, struct arena *scratch, struct resp_value *reply,
                     struct error *error)
{
    *reply = (struct resp_value){.type = RESP_NULL};
    if (json_is_null(json)) {
        return true;
    }
    if (json_is_array(json)) {
        return items_from_json(json, scratch, reply, error);
    }
    const json_t *message = json_object_get(json, "error");
    if (message != NULL) {
        reply->type = RESP_ERROR;
        return bytes_from_json(message, scratch, &reply->text, error);
    }
    reply->type = json_is_integer(json) ? RESP_INTEGER : RESP_BULK;
    reply->integer = json_integer_value(json);
    return bytes_from_json(json, scratch, &reply->text, error);
}
