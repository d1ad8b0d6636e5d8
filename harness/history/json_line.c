/*
 * The parser works on a copy of the line that ends in a NUL, and decodes strings in place. Each
 * take_ function returns where its token ends, or NULL if the token is bad.
 */
#include "harness/history/json_line.h"

#include <math.h>

enum {
    MOST_DEPTH = 2048,
    FEW_MEMBERS = 16, /* up to here, comparing every pair is faster than sorting */
};

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static char *skip_space(char *at)
{
    while (*at <= ' ' && (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\n')) {
        at++;
    }
    return at;
}

static char *take_digits(char *at)
{
    return is_digit(*at) ? at + strspn(at, "0123456789") : NULL;
}

/* `at` is past the whole part of the number that begins at `first`. */
static char *take_real(const char *first, char *at)
{
    if (*at == '.') {
        at = take_digits(at + 1);
    }
    if (at != NULL && (*at == 'e' || *at == 'E')) {
        at = take_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
    }
    return at != NULL && !isinf(strtod(first, NULL)) ? at : NULL;
}

static char *take_number(char *first, struct json_item *item)
{
    bool is_negative = *first == '-';
    char *digits = first + is_negative;
    char *at = digits;
    uint64_t size = 0;
    while (is_digit(*at)) {
        size = size * 10 + (uint64_t)(*at++ - '0');
    }
    if (at == digits || (*digits == '0' && at > digits + 1)) {
        return NULL;
    }
    if (*at == '.' || *at == 'e' || *at == 'E') {
        item->type = ITEM_REAL;
        return take_real(first, at);
    }
    item->type = ITEM_INTEGER;
    item->integer = (int64_t)(is_negative ? -size : size);
    /* Nineteen digits cannot have wrapped around. */
    return at - digits <= 19 && size <= (uint64_t)INT64_MAX + is_negative ? at : NULL;
}

/* Takes \uXXXX. */
static char *take_code_unit(char *at, uint32_t *unit)
{
    static const char digits[] = "0123456789abcdef";
    if (at[0] != '\\' || at[1] != 'u') {
        return NULL;
    }
    *unit = 0;
    for (int i = 2; i < 6; i++) {
        const char *digit = memchr(digits, ascii_lower(at[i]), sizeof digits - 1);
        if (digit == NULL) {
            return NULL;
        }
        *unit = *unit << 4 | (uint32_t)(digit - digits);
    }
    return at + 6;
}

static char *put_utf8(char *to, uint32_t code)
{
    static const uint8_t leads[] = {0x00, 0xc0, 0xe0, 0xf0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)(leads[more] | code >> 6 * more);
    while (more-- > 0) {
        *to++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    }
    return to;
}

static char *take_escape(char *at, char **to)
{
    static const char letters[] = "\"\\/bfnrt";
    const char *letter = memchr(letters, at[1], sizeof letters - 1);
    if (letter != NULL) {
        *(*to)++ = "\"\\/\b\f\n\r\t"[letter - letters];
        return at + 2;
    }
    uint32_t code = 0;
    at = take_code_unit(at, &code);
    if (at != NULL && code >= 0xd800 && code <= 0xdfff) {
        uint32_t low = 0;
        at = code < 0xdc00 ? take_code_unit(at, &low) : NULL;
        at = low >= 0xdc00 && low <= 0xdfff ? at : NULL;
        code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
    }
    if (at != NULL) {
        *to = put_utf8(*to, code);
    }
    return at;
}

/* Takes a character of two bytes or more. */
static char *take_utf8(char *at, char **to)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)*at++;
    if (lead < 0xc0 || lead >= 0xf8) {
        return NULL;
    }
    int more = 1 + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t code = lead & 0x3fU >> more;
    for (int i = 0; i < more; i++) {
        if ((*at & 0xc0) != 0x80) {
            return NULL;
        }
        code = code << 6 | (*at++ & 0x3f);
    }
    if (code < least[more] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) {
        return NULL;
    }
    *to = put_utf8(*to, code);
    return at;
}

static bool is_plain(char byte)
{
    return (int8_t)byte >= ' ' && byte != '"' && byte != '\\';
}

/* Takes the rest of a string that is not all plain, and sets its length. */
static char *take_encoded(char *at, struct slice *text)
{
    char *to = at;
    while (*at != '"') {
        if (is_plain(*at)) {
            *to++ = *at++;
        } else if ((at = *at == '\\' ? take_escape(at, &to) : take_utf8(at, &to)) == NULL) {
            return NULL;
        }
    }
    *to = '\0';
    text->length = (size_t)(to - text->data);
    return at + 1;
}

static inline char *take_string(char *quote, struct slice *text)
{
    char *at = quote + 1;
    while (is_plain(*at)) {
        at++;
    }
    *text = (struct slice){quote + 1, (size_t)(at - quote - 1)};
    if (*at != '"') {
        return take_encoded(at, text);
    }
    *at = '\0';
    return at + 1;
}

static char *take_word(char *at, struct json_item *item)
{
    static const char *const words[] = {
        [ITEM_NULL] = "null", [ITEM_FALSE] = "false", [ITEM_TRUE] = "true"};
    for (item->type = ITEM_NULL; item->type <= ITEM_TRUE; item->type++) {
        size_t length = strlen(words[item->type]);
        if (strncmp(at, words[item->type], length) == 0) {
            return at + length;
        }
    }
    return NULL;
}

/* Takes the colon too. */
static char *take_name(char *at, struct slice *name)
{
    char *end = *at == '"' ? take_string(at, name) : NULL;
    /* Only an escape, which shortens the text, can give a NUL. */
    if (end == NULL ||
        (name->data + name->length + 1 != end && strlen(name->data) != name->length)) {
        return NULL;
    }
    end = skip_space(end);
    return *end == ':' ? skip_space(end + 1) : NULL;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool repeats_a_name(const struct json_item *object)
{
    bool repeats = false;
    if (object->count <= FEW_MEMBERS) {
        uint64_t hashes = 0;
        ITEM_EACH(member, object) {
            uint64_t hash = UINT64_C(1)
                            << (((size_t)member->name.data[0] + 8 * member->name.length) % 64);
            repeats |= (hashes & hash) != 0 && item_member(object, member->name.data) != member;
            hashes |= hash;
        }
        return repeats;
    }
    ARRAY(const char *) names = {0};
    ITEM_EACH(member, object) {
        ARRAY_PUSH(&names, member->name.data);
    }
    qsort(names.items, names.count, sizeof *names.items, by_text);
    for (size_t i = 1; i < names.count; i++) {
        repeats |= strcmp(names.items[i - 1], names.items[i]) == 0;
    }
    ARRAY_FREE(&names);
    return repeats;
}

static char *take_container(struct json_line *line, char *at, int depth);

static inline char *take_value(struct json_line *line, char *at, struct slice name, int depth)
{
    ARRAY_PUSH(&line->items, (struct json_item){.type = ITEM_STRING, .extent = 1, .name = name});
    struct json_item *item = ARRAY_LAST(&line->items);
    if (*at == '"') {
        return take_string(at, &item->text);
    }
    if (*at == '[' || *at == '{') {
        return take_container(line, at, depth);
    }
    return *at == '-' || is_digit(*at) ? take_number(at, item) : take_word(at, item);
}

static char *take_container(struct json_line *line, char *at, int depth)
{
    size_t index = line->items.count - 1;
    bool is_object = *at == '{';
    char closer = is_object ? '}' : ']';
    size_t count = 0;
    for (at = skip_space(at + 1); *at != closer; at = skip_space(at), count++) {
        struct slice name = {0};
        if (count > 0) {
            at = *at == ',' ? skip_space(at + 1) : NULL;
        }
        if (at == NULL || depth == MOST_DEPTH ||
            (is_object && (at = take_name(at, &name)) == NULL) ||
            (at = take_value(line, at, name, depth + 1)) == NULL) {
            return NULL;
        }
    }
    struct json_item *item = &line->items.items[index];
    item->type = is_object ? ITEM_OBJECT : ITEM_ARRAY;
    item->extent = line->items.count - index;
    item->count = count;
    return is_object && repeats_a_name(item) ? NULL : at + 1;
}

const struct json_item *json_line_parse(struct json_line *line, struct slice text)
{
    line->items.count = 0;
    buffer_clear(&line->text);
    buffer_append(&line->text, text);
    buffer_append_byte(&line->text, '\0');
    char *end = take_value(line, skip_space(line->text.data), (struct slice){0}, 1);
    return end != NULL && skip_space(end) == line->text.data + text.length ? line->items.items
                                                                           : NULL;
}

void json_line_free(struct json_line *line)
{
    buffer_free(&line->text);
    ARRAY_FREE(&line->items);
}
