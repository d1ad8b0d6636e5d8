/* Scripts: the two that leases use, and how far any other may have reached. */
#include "harness/check/model/decode.h"
#include "harness/history/shapes.h"

static bool contains(struct slice text, const char *part)
{
    return memmem(text.data, text.length, part, strlen(part)) != NULL;
}

static bool has_failed(const struct decoding *decoding)
{
    return decoding->reply != NULL && decoding->reply->type == RESP_ERROR;
}

/* A script that names no keys is taken to find them by other means. */
bool decode_evalsha(struct decoding *decoding)
{
    if (slice_is(decoding->args[2], "0")) {
        decoding_spoil_all(decoding);
    }
    for (size_t i = 3; i < decoding->count; i++) {
        decoding_spoil_key(decoding, decoding->args[i]);
    }
    return true;
}

static void spoil_quoted(struct decoding *decoding, struct slice script, char quote)
{
    slice_take_until(&script, quote);
    while (script.length > 0) {
        decoding_spoil_key(decoding, slice_take_until(&script, quote));
    }
}

static bool may_compute_keys(struct slice script)
{
    static const char *const signs[] = {"..", "[[", "\\", "string.", "table.", ":format", "cjson"};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (contains(script, signs[i])) {
            return true;
        }
    }
    return false;
}

bool decode_eval(struct decoding *decoding)
{
    const struct slice *args = decoding->args;
    bool has_one_key = slice_is(args[2], "1");
    if (has_one_key && decoding->count == 5 && slice_is(args[1], SHAPE_RELEASE_SCRIPT)) {
        return has_failed(decoding) || decode_release(decoding, args[3], args[4]);
    }
    if (has_one_key && decoding->count == 6 && slice_is(args[1], SHAPE_EXTEND_SCRIPT)) {
        return has_failed(decoding) || decode_extend(decoding, args[3], args[4], args[5]);
    }
    if (!contains(args[1], "call")) {
        return true;
    }
    if (may_compute_keys(args[1])) {
        decoding_spoil_all(decoding);
    }
    spoil_quoted(decoding, args[1], '\'');
    spoil_quoted(decoding, args[1], '"');
    return decode_evalsha(decoding);
}
