#include "harness/scenario/units.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/clock.h"

#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

static const struct suffix counts[] = {
    {"", 1, true},
    {"k", 1000, false},
    {"m", 1000000, false},
    {0},
};

/* As in redis.conf: kb is 1024 and k is 1000. */
static const struct suffix sizes[] = {
    {"gb", GIB, true},        {"mb", MIB, true},     {"kb", KIB, true},   {"", 1, true},
    {"gib", GIB, false},      {"mib", MIB, false},   {"kib", KIB, false}, {"b", 1, false},
    {"g", 1000000000, false}, {"m", 1000000, false}, {"k", 1000, false},  {0},
};

static const struct suffix times[] = {
    {"d", DAY, true},           {"h", HOUR, true},         {"m", MINUTE, true},
    {"s", SECOND, true},        {"ms", MILLISECOND, true}, {"us", 1, true},
    {"day", DAY, false},        {"days", DAY, false},      {"hour", HOUR, false},
    {"hours", HOUR, false},     {"min", MINUTE, false},    {"minute", MINUTE, false},
    {"minutes", MINUTE, false}, {"sec", SECOND, false},    {"second", SECOND, false},
    {"seconds", SECOND, false}, {"\xc2\xb5s", 1, false},   {0},
};

static const struct suffix ratios[] = {
    {"%", 10000, true},
    {"ppm", 1, true},
    {0},
};

const struct measure unit_count = {"a whole number", counts, false};
const struct measure unit_bytes = {"a size such as 100 or 64kb", sizes, false};
const struct measure unit_rate = {"bytes a second, such as 500 or 64kb/s", sizes, false};
const struct measure unit_duration = {"a time with its unit, such as 500ms, 1.5h or 1m30s", times,
                                      false};
const struct measure unit_offset = {"an offset with its unit, such as +5s or -2m", times, true};
const struct measure unit_percent = {"a percentage such as 2%", ratios, false};

/* A decimal number, kept exact as digits ÷ divisor. */
struct decimal {
    int64_t digits;
    int64_t divisor;
};

static bool take_decimal(struct slice *text, struct decimal *number)
{
    *number = (struct decimal){0, 1};
    bool has_digits = false;
    bool after_point = false;
    for (; text->length > 0; *text = slice_skip(*text, 1)) {
        char c = *text->data;
        if (c == '.' && !after_point) {
            after_point = true;
        } else if (isdigit((unsigned char)c)) {
            has_digits = true;
            if (__builtin_mul_overflow(number->digits, 10, &number->digits) ||
                __builtin_add_overflow(number->digits, c - '0', &number->digits) ||
                __builtin_mul_overflow(number->divisor, after_point ? 10 : 1, &number->divisor)) {
                return false;
            }
        } else if (c != '_') {
            break;
        }
    }
    return has_digits;
}

static int64_t factor_of(const struct measure *unit, struct slice name)
{
    if (unit == &unit_rate && name.length >= 2 &&
        slice_is(slice_skip(name, name.length - 2), "/s")) {
        name.length -= 2;
    }
    for (const struct suffix *suffix = unit->suffixes; suffix->name != NULL; suffix++) {
        if (slice_is(name, suffix->name)) {
            return suffix->factor;
        }
    }
    return 0;
}

/* Takes a number and its suffix, which ends where the next number begins. */
static bool take_term(const struct measure *unit, struct slice *text, int64_t *value)
{
    struct decimal number;
    if (!take_decimal(text, &number)) {
        return false;
    }
    size_t length = 0;
    while (length < text->length && !isdigit((unsigned char)text->data[length])) {
        length++;
    }
    int64_t factor = factor_of(unit, slice_trim(slice_head(*text, length)));
    *text = slice_skip(*text, length);
    int64_t scaled;
    if (factor == 0 || __builtin_mul_overflow(number.digits, factor, &scaled) ||
        scaled % number.divisor != 0) {
        return false;
    }
    *value = scaled / number.divisor;
    return true;
}

static bool is_bare_zero(struct slice text)
{
    struct decimal number;
    return take_decimal(&text, &number) && number.digits == 0 && text.length == 0;
}

bool unit_parse(const struct measure *unit, struct slice text, int64_t *value)
{
    text = slice_trim(text);
    bool is_negative = slice_starts_with(text, "-");
    text = slice_skip(text, is_negative || slice_starts_with(text, "+"));
    int64_t sum = 0;
    for (bool has_more = !is_bare_zero(text); has_more; has_more = text.length > 0) {
        int64_t term;
        if (!take_term(unit, &text, &term) || __builtin_add_overflow(sum, term, &sum) ||
            (text.length > 0 && unit->suffixes != times)) {
            return false;
        }
    }
    *value = is_negative ? -sum : sum;
    return true;
}

bool unit_may_be_bare(const struct measure *unit)
{
    return factor_of(unit, SLICE("")) != 0;
}

void unit_append_pattern(const struct measure *unit, struct buffer *out)
{
    buffer_append_text(out, "(([0-9][0-9_]*(\\.[0-9]*)?|\\.[0-9]+) *(");
    for (const struct suffix *suffix = unit->suffixes; suffix->name != NULL; suffix++) {
        buffer_append_text(out, suffix > unit->suffixes ? "|" : "");
        for (const char *c = suffix->name; *c != '\0'; c++) {
            if (islower((unsigned char)*c)) {
                buffer_printf(out, "[%c%c]", *c, toupper(*c));
            } else {
                buffer_append_byte(out, *c);
            }
        }
    }
    buffer_append_text(out, unit == &unit_rate        ? ")(/[sS])?)"
                            : unit->suffixes == times ? ") *)+"
                                                      : "))");
}

/* Whole in this suffix or, for seconds and percent, in thousandths of it: 90s, but 1.5s. */
static bool suits(const struct suffix *suffix, int64_t size)
{
    bool takes_fraction = suffix->factor == SECOND || strcmp(suffix->name, "%") == 0;
    return size >= suffix->factor && size % (suffix->factor / (takes_fraction ? 1000 : 1)) == 0;
}

void unit_append(const struct measure *unit, struct buffer *out, int64_t value)
{
    if (value == 0) {
        buffer_append_byte(out, '0');
        return;
    }
    int64_t size = value < 0 ? -value : value;
    const struct suffix *suffix = unit->suffixes;
    while (!suffix->is_written || !suits(suffix, size)) {
        suffix++;
    }
    const char *sign = value < 0 ? "-" : unit->is_signed ? "+" : "";
    buffer_printf(out, "%s%" PRId64, sign, size / suffix->factor);
    if (size % suffix->factor != 0) {
        buffer_printf(out, ".%03" PRId64, size % suffix->factor * 1000 / suffix->factor);
        while (out->data[out->length - 1] == '0') {
            buffer_truncate(out, out->length - 1);
        }
    }
    buffer_append_text(out, suffix->name);
}
