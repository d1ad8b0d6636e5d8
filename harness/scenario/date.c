#include "harness/scenario/date.h"

#include <ctype.h>
#include <time.h>

#include "base/clock.h"
#include "harness/scenario/field.h"

/* Leaves `rest` after the digits of a fraction of a second, if there is one. */
static int64_t take_fraction(const char **rest)
{
    int64_t fraction_us = 0;
    if (**rest == '.') {
        for (int64_t worth = SECOND / 10; isdigit((unsigned char)*++*rest); worth /= 10) {
            fraction_us += (**rest - '0') * worth;
        }
    }
    return fraction_us;
}

bool date_parse(const char *text, int64_t *date_us)
{
    struct tm parts = {0};
    int64_t fraction_us = 0;
    const char *rest = strptime(text, "%Y-%m-%d", &parts);
    if (rest != NULL && (*rest == 'T' || *rest == ' ')) {
        rest = strptime(rest + 1, "%H:%M:%S", &parts);
        fraction_us = rest != NULL ? take_fraction(&rest) : 0;
        rest = rest != NULL ? strptime(rest, "%z", &parts) : NULL;
    }
    if (rest == NULL || *rest != '\0' || parts.tm_year < 2001 - 1900 ||
        parts.tm_year > 2099 - 1900) {
        return false;
    }
    int day = parts.tm_mday;
    int64_t zone_seconds = parts.tm_gmtoff;
    *date_us = (timegm(&parts) - zone_seconds) * SECOND + fraction_us;
    /* timegm turns the 30th of February into a day of March. */
    return parts.tm_mday == day;
}

void date_append(struct buffer *out, int64_t date_us)
{
    struct tm parts;
    char text[32];
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&(time_t){date_us / SECOND}, &parts));
    buffer_append_text(out, text);
    if (date_us % SECOND != 0) {
        buffer_printf(out, ".%06d", (int)(date_us % SECOND));
    }
    buffer_append_byte(out, 'Z');
}

static bool read_date(struct reader *reader, const struct field *field, const struct item *item,
                      void *target)
{
    struct optional *date = target;
    date->given = true;
    return (item->kind == ITEM_SCALAR && date_parse(item->text.data, &date->value)) ||
           reader_mismatch(reader, field, item, DATE_DESCRIPTION);
}

static bool write_date(struct writer *writer, const struct field *field, const void *source)
{
    (void)field;
    const struct optional *date = source;
    date_append(writer->out, date->value);
    return date->given;
}

const struct field_type type_date = {
    read_date,
    write_date,
    "{\"type\": \"string\", \"pattern\": \"^20[0-9]{2}-[0-9]{2}-[0-9]{2}"
    "([T ][0-9]{2}:[0-9]{2}:[0-9]{2}(\\\\.[0-9]*)? ?(Z|[+-][0-9]{2}(:?[0-9]{2})?))?$\"}",
};
