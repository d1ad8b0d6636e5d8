#include "harness/report/quantity.h"

#include <math.h>

#include "harness/history/describe.h"

struct multiple {
    double size;
    const char *suffix;
    double from; /* the least amount that is given in it */
};

/* Each list ends with a size of 0. */
static const struct multiple *const multiples[] = {
    [UNIT_COUNT] =
        (const struct multiple[]){{1, "", 0}, {1e3, "k", 1e4}, {1e6, "M", 1e6}, {.size = 0}},
    [UNIT_BYTES] = (const struct multiple[]){{1, " B", 0},
                                             {0x1p10, " KiB", 0x1p10},
                                             {0x1p20, " MiB", 0x1p20},
                                             {0x1p30, " GiB", 0x1p30},
                                             {.size = 0}},
    [UNIT_MICROSECONDS] = (const struct multiple[]){{1, " µs", 0},
                                                    {1e3, " ms", 1e3},
                                                    {1e6, " s", 1e6},
                                                    {60e6, " min", 600e6},
                                                    {3600e6, " h", 4 * 3600e6},
                                                    {.size = 0}},
};

static const struct multiple *multiple_for(enum unit unit, double amount)
{
    const struct multiple *multiple = multiples[unit];
    while (multiple[1].size > 0 && amount >= multiple[1].from) {
        multiple++;
    }
    return multiple;
}

static void append_grouped(struct buffer *out, double count)
{
    size_t first = out->length;
    buffer_printf(out, "%.0f", count);
    for (size_t at = out->length; at > first + 3; at -= 3) {
        buffer_insert(out, at - 3, SLICE(","));
    }
}

void quantity_describe(struct buffer *out, enum unit unit, double amount)
{
    if (unit == UNIT_COUNT) {
        append_grouped(out, amount);
    } else if (unit == UNIT_MICROSECONDS) {
        describe_duration(out, (int64_t)fmin(amount, 0x1p62));
    } else {
        const struct multiple *multiple = multiple_for(unit, amount);
        double size = amount / multiple->size;
        buffer_printf(out, size < 100 ? "%.3g%s" : "%.0f%s", size, multiple->suffix);
    }
}

/* The least of 1, 2, 5, 10, 20... and 0.5, 0.2... that is at least `least`. */
static double round_step(double least)
{
    static const double factors[] = {1, 2, 5};
    double power = pow(10, floor(log10(least)));
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        if (factors[i] * power >= least) {
            return factors[i] * power;
        }
    }
    return 10 * power;
}

struct scale scale_for(enum unit unit, double low, double high, int marks)
{
    const struct multiple *multiple = multiple_for(unit, fmax(high, -low));
    double step = round_step(fmax((high - low) / marks, 1) / multiple->size);
    return (struct scale){
        .step = step * multiple->size,
        .divisor = multiple->size,
        .suffix = multiple->suffix,
        .decimals = step >= 1 ? 0 : (int)ceil(-log10(step) - 1e-9),
    };
}

void scale_label(struct buffer *out, const struct scale *scale, double amount)
{
    if (amount == 0) {
        buffer_append_byte(out, '0');
    } else {
        buffer_printf(out, "%.*f%s", scale->decimals, amount / scale->divisor, scale->suffix);
    }
}
