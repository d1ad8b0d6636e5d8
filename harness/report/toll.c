#include "harness/report/toll.h"

#include "harness/history/describe.h"
#include "harness/report/quantity.h"

const char *const toll_titles[TOLL_PART_COUNT] = {
    [TOLL_UNAVAILABLE] = "Writes unavailable",
    [TOLL_LOST] = "Acknowledged writes lost",
};

void toll_describe_part(struct buffer *out, const struct write_toll *toll, enum toll_part part)
{
    if (part == TOLL_LOST) {
        quantity_describe(out, UNIT_COUNT, (double)toll->lost);
        buffer_append_text(out, " of ");
        quantity_describe(out, UNIT_COUNT, (double)toll->acknowledged);
    } else if (toll->unavailable_us > 0) {
        describe_duration(out, toll->unavailable_us);
    } else {
        buffer_append_text(out, "0 s");
    }
}

void toll_describe(struct buffer *out, const struct write_toll *toll)
{
    buffer_append_text(out, "Writes were unavailable for ");
    toll_describe_part(out, toll, TOLL_UNAVAILABLE);
    buffer_append_text(out, ", and ");
    toll_describe_part(out, toll, TOLL_LOST);
    buffer_append_text(out, toll->lost == 1 ? " that were acknowledged was lost."
                                            : " that were acknowledged were lost.");
}
