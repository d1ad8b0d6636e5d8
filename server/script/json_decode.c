/* cjson.decode. Its errors name tokens as the library of that name does. */
#include <strings.h>

#include "server/script/json.h"
#include "server/script/limits.h"

/* Punctuation is in the order of `punctuation`, whose NUL is the end. */
enum token_kind {
    TOKEN_OBJECT_BEGIN,
    TOKEN_OBJECT_END,
    TOKEN_ARRAY_BEGIN,
    TOKEN_ARRAY_END,
    TOKEN_COLON,
    TOKEN_COMMA,
    TOKEN_END,
    TOKEN_INVALID,
    /* These are pushed as they are read. */
    TOKEN_STRING,
    TOKEN_NUMBER,
    TOKEN_BOOLEAN,
    TOKEN_NULL,
};

static const char punctuation[] = "{}[]:,";

static const char *const token_names[] = {
    "T_OBJ_BEGIN", "T_OBJ_END",     "T_ARR_BEGIN", "T_ARR_END", "T_COLON",   "T_COMMA",
    "T_END",       "invalid token", "T_STRING",    "T_NUMBER",  "T_BOOLEAN", "T_NULL",
};

struct decoder {
    lua_State *lua;
    const struct json_settings *settings;
    const char *text; /* ends at its first NUL */
    const char *next;
    enum token_kind kind;
    const char *token;
    const char *fault; /* what is wrong with an invalid token, if more can be said */
};

static enum token_kind reject(struct decoder *decoder, const char *fault)
{
    decoder->token = decoder->next;
    decoder->fault = fault;
    return TOKEN_INVALID;
}

/* The code unit of a \uXXXX at `text`, or -1. */
static int32_t code_unit(const char *text)
{
    if (text[0] != '\\' || text[1] != 'u') {
        return -1;
    }
    int32_t unit = 0;
    for (int i = 2; i < 6; i++) {
        char c = ascii_lower(text[i]);
        if ((c < '0' || c > '9') && (c < 'a' || c > 'f')) {
            return -1;
        }
        unit = unit * 16 + (c <= '9' ? c - '0' : c - 'a' + 10);
    }
    return unit;
}

static void append_utf8(lua_State *lua, uint32_t code)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    char bytes[4];
    size_t more = (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    for (size_t i = more; i > 0; i--, code >>= 6) {
        bytes[i] = (char)(0x80 | (code & 0x3f));
    }
    bytes[0] = (char)(leads[more] | code);
    scratch_append(lua, (struct slice){bytes, 1 + more});
}

static bool read_unicode_escape(struct decoder *decoder)
{
    int32_t code = code_unit(decoder->next);
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    if (is_surrogate) {
        int32_t low = code_unit(decoder->next + 6);
        bool is_pair = code < 0xdc00 && low >= 0xdc00 && low <= 0xdfff;
        code = is_pair ? 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00) : -1;
    }
    if (code >= 0) {
        append_utf8(decoder->lua, (uint32_t)code);
        decoder->next += is_surrogate ? 12 : 6;
    }
    return code >= 0;
}

static bool read_letter_escape(struct decoder *decoder)
{
    for (size_t i = 0; i < strlen(JSON_ESCAPE_LETTERS); i++) {
        if (decoder->next[1] == JSON_ESCAPE_LETTERS[i]) {
            scratch_append(decoder->lua, (struct slice){&JSON_ESCAPED[i], 1});
            decoder->next += 2;
            return true;
        }
    }
    return false;
}

static enum token_kind read_string(struct decoder *decoder)
{
    scratch_begin(decoder->lua);
    for (decoder->next++;;) {
        size_t plain = strcspn(decoder->next, "\"\\");
        scratch_append(decoder->lua, (struct slice){decoder->next, plain});
        decoder->next += plain;
        if (*decoder->next == '"') {
            decoder->next++;
            scratch_push(decoder->lua);
            return TOKEN_STRING;
        }
        if (*decoder->next == '\0') {
            return reject(decoder, "unexpected end of string");
        }
        bool is_unicode = decoder->next[1] == 'u';
        if (!(is_unicode ? read_unicode_escape : read_letter_escape)(decoder)) {
            return reject(decoder,
                          is_unicode ? "invalid unicode escape code" : "invalid escape code");
        }
    }
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Whether it starts as a number that strtod takes and JSON does not. */
static bool is_irregular_number(const char *text)
{
    const char *digits = text + (text[0] == '-');
    return text[0] == '+' || strncasecmp(digits, "inf", 3) == 0 ||
           strncasecmp(digits, "nan", 3) == 0 ||
           (digits[0] == '0' && (ascii_lower(digits[1]) == 'x' || is_digit(digits[1])));
}

static enum token_kind read_number(struct decoder *decoder)
{
    const char *text = decoder->next;
    bool is_allowed = decoder->settings->decodes_invalid_numbers || !is_irregular_number(text);
    if (!is_digit(text[0]) && text[0] != '-' && !(is_allowed && is_irregular_number(text))) {
        return reject(decoder, NULL);
    }
    char *end;
    double number = strtod(text, &end);
    if (!is_allowed || end == text) {
        return reject(decoder, "invalid number");
    }
    decoder->next = end;
    lua_pushnumber(decoder->lua, number);
    return TOKEN_NUMBER;
}

static bool take_word(struct decoder *decoder, const char *word)
{
    bool is_there = strncmp(decoder->next, word, strlen(word)) == 0;
    decoder->next += is_there ? strlen(word) : 0;
    return is_there;
}

static enum token_kind read_token(struct decoder *decoder)
{
    char first = *decoder->next;
    const char *mark = strchr(punctuation, first);
    if (mark != NULL) {
        decoder->next += first != '\0';
        return (enum token_kind)(mark - punctuation);
    }
    if (take_word(decoder, "true") || take_word(decoder, "false")) {
        lua_pushboolean(decoder->lua, first == 't');
        return TOKEN_BOOLEAN;
    }
    if (take_word(decoder, "null")) {
        lua_pushlightuserdata(decoder->lua, NULL);
        return TOKEN_NULL;
    }
    return first == '"' ? read_string(decoder) : read_number(decoder);
}

static enum token_kind advance(struct decoder *decoder)
{
    limits_spend(decoder->lua, 4);
    decoder->token = decoder->next += strspn(decoder->next, " \t\r\n");
    return decoder->kind = read_token(decoder);
}

static void require(const struct decoder *decoder, bool is_there, const char *expected)
{
    if (!is_there) {
        luaL_error(decoder->lua, "Expected %s but found %s at character %d", expected,
                   decoder->fault != NULL ? decoder->fault : token_names[decoder->kind],
                   (int)(decoder->token - decoder->text + 1));
    }
}

/* Each of these starts with its first token read, and leaves one value pushed. */
static void decode_value(struct decoder *decoder, int depth);

static void decode_object(struct decoder *decoder, int depth)
{
    for (bool has_more = advance(decoder) != TOKEN_OBJECT_END; has_more;) {
        require(decoder, decoder->kind == TOKEN_STRING, "object key string");
        require(decoder, advance(decoder) == TOKEN_COLON, "colon");
        advance(decoder);
        decode_value(decoder, depth);
        lua_rawset(decoder->lua, -3);
        has_more = advance(decoder) != TOKEN_OBJECT_END;
        if (has_more) {
            require(decoder, decoder->kind == TOKEN_COMMA, "comma or object end");
            advance(decoder);
        }
    }
}

static void decode_array(struct decoder *decoder, int depth)
{
    lua_State *lua = decoder->lua;
    if (decoder->settings->marks_arrays) {
        lua_newtable(lua);
        lua_pushboolean(lua, true);
        lua_setfield(lua, -2, ARRAY_MARK);
        lua_setmetatable(lua, -2);
    }
    int count = 0;
    for (bool has_more = advance(decoder) != TOKEN_ARRAY_END; has_more;) {
        decode_value(decoder, depth);
        lua_rawseti(lua, -2, ++count);
        has_more = advance(decoder) != TOKEN_ARRAY_END;
        if (has_more) {
            require(decoder, decoder->kind == TOKEN_COMMA, "comma or array end");
            advance(decoder);
        }
    }
}

static void decode_value(struct decoder *decoder, int depth)
{
    if (decoder->kind >= TOKEN_STRING) {
        return;
    }
    bool is_object = decoder->kind == TOKEN_OBJECT_BEGIN;
    require(decoder, is_object || decoder->kind == TOKEN_ARRAY_BEGIN, "value");
    if (++depth > MIN(decoder->settings->decode_depth, JSON_DEEPEST) ||
        !lua_checkstack(decoder->lua, 4)) {
        luaL_error(decoder->lua, "Found too many nested data structures (%d) at character %d",
                   depth, (int)(decoder->next - decoder->text));
    }
    lua_newtable(decoder->lua);
    (is_object ? decode_object : decode_array)(decoder, depth);
}

int json_decode(lua_State *lua)
{
    luaL_argcheck(lua, lua_gettop(lua) == 1, 1, "expected 1 argument");
    struct slice text = check_slice(lua, 1);
    if (text.length >= 2 && (text.data[0] == '\0' || text.data[1] == '\0')) {
        return luaL_error(lua, "JSON parser does not support UTF-16 or UTF-32");
    }
    struct decoder decoder = {
        .lua = lua, .settings = json_settings_of(lua), .text = text.data, .next = text.data};
    advance(&decoder);
    decode_value(&decoder, 0);
    require(&decoder, advance(&decoder) == TOKEN_END, "the end");
    return 1;
}
