#include "base/number.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/macros.h"

/* Room for the largest long double written out in full. */
enum {
    MAX_FLOAT_TEXT = 5 * 1024
};

bool parse_uint64(struct slice text, uint64_t *value)
{
    if (text.length == 0 || (text.data[0] == '0' && text.length > 1)) {
        return false;
    }
    uint64_t result = 0;
    for (size_t i = 0; i < text.length; i++) {
        unsigned digit = (unsigned)(text.data[i] - '0');
        if (digit > 9 || __builtin_mul_overflow(result, 10, &result) ||
            __builtin_add_overflow(result, digit, &result)) {
            return false;
        }
    }
    *value = result;
    return true;
}

bool parse_int64(struct slice text, int64_t *value)
{
    bool negative = text.length > 0 && text.data[0] == '-';
    uint64_t magnitude;
    if (!parse_uint64(slice_skip(text, negative), &magnitude) || (negative && magnitude == 0) ||
        magnitude > (uint64_t)INT64_MAX + negative) {
        return false;
    }
    *value = negative ? -(int64_t)(magnitude - 1) - 1 : (int64_t)magnitude;
    return true;
}

static bool terminate_float(struct slice text, char copy[MAX_FLOAT_TEXT])
{
    if (text.length == 0 || text.length >= MAX_FLOAT_TEXT || isspace((unsigned char)*text.data)) {
        return false;
    }
    memcpy(copy, text.data, text.length);
    copy[text.length] = '\0';
    errno = 0;
    return true;
}

static bool is_in_range(long double value)
{
    return !isnan(value) && !(errno == ERANGE && (isinf(value) || value == 0));
}

bool parse_double(struct slice text, double *value)
{
    char copy[MAX_FLOAT_TEXT];
    char *end;
    if (!terminate_float(text, copy)) {
        return false;
    }
    *value = strtod(copy, &end);
    return end == copy + text.length && is_in_range(*value);
}

bool parse_long_double(struct slice text, long double *value)
{
    char copy[MAX_FLOAT_TEXT];
    char *end;
    if (!terminate_float(text, copy)) {
        return false;
    }
    *value = strtold(copy, &end);
    return end == copy + text.length && is_in_range(*value);
}

bool parse_bytes(struct slice text, int64_t *bytes)
{
    static const struct {
        const char *suffix;
        int64_t bytes;
    } units[] = {
        {"", 1},        {"b", 1},        {"k", 1000},       {"kb", 1 << 10},
        {"m", 1000000}, {"mb", 1 << 20}, {"g", 1000000000}, {"gb", 1 << 30},
    };
    size_t digits = 0;
    while (digits < text.length && isdigit((unsigned char)text.data[digits])) {
        digits++;
    }
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (slice_is(slice_skip(text, digits), units[i].suffix)) {
            return parse_int64(slice_head(text, digits), bytes) &&
                   !__builtin_mul_overflow(*bytes, units[i].bytes, bytes);
        }
    }
    return false;
}

struct slice format_int64(char *text, int64_t value)
{
    char *end = text + NUMBER_TEXT_SIZE;
    char *start = end;
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        *--start = (char)('0' + magnitude % 10);
        magnitude /= 10;
    } while (magnitude > 0);
    if (value < 0) {
        *--start = '-';
    }
    return (struct slice){start, (size_t)(end - start)};
}

/* Writes the fewest digits that read back as `value`, in scientific form, and returns how many. */
static int write_shortest(char *text, double value)
{
    int digits = fabs(value) < DBL_MIN ? 1 : DBL_DIG;
    while (snprintf(text, NUMBER_TEXT_SIZE, "%.*e", digits - 1, value) > 0 &&
           strtod(text, NULL) != value) {
        digits++;
    }
    for (const char *last = strchr(text, 'e') - 1; digits > 1 && *last == '0'; last--) {
        digits--;
    }
    snprintf(text, NUMBER_TEXT_SIZE, "%.*e", digits - 1, value);
    return digits;
}

/* The choice between the plain and the scientific form is Redis 8's. */
struct slice format_double(char *text, double value)
{
    if (value == 0 || !isfinite(value)) {
        return (struct slice){text, (size_t)snprintf(text, NUMBER_TEXT_SIZE, "%g", value)};
    }
    if (fabs(value) <= 0x1p62 && value == trunc(value)) {
        return format_int64(text, (int64_t)value);
    }
    int digits = write_shortest(text, value);
    char *mark = strchr(text, 'e');
    int exponent = (int)strtol(mark + 1, NULL, 10);
    int decimals = digits - 1 - exponent;
    if (decimals > 0 && (decimals < 7 || (exponent > -4 && exponent < 4))) {
        snprintf(text, NUMBER_TEXT_SIZE, "%.*f", decimals, value);
    } else if (decimals <= 0 && exponent < digits + 7) {
        char *point = strchr(text, '.');
        if (point != NULL) {
            memmove(point, point + 1, (size_t)(--mark - point));
        }
        memset(mark, '0', (size_t)-decimals);
        mark[-decimals] = '\0';
    } else {
        snprintf(mark, sizeof "e+308", "e%+d", exponent % 1000);
    }
    return slice_of(text);
}
