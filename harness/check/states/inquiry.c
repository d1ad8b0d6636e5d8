#include "harness/check/states/inquiry.h"

void inquiry_note_time(struct inquiry *inquiry, int64_t since)
{
    inquiry->saving.since = MAX(inquiry->saving.since, since);
}

void inquiry_note_write(struct inquiry *inquiry, const struct unit *write)
{
    if (write->start > inquiry->saving.since) {
        inquiry->saving = (struct saving){.since = write->start, .write = write};
    }
}

void inquiry_note_write_by(struct inquiry *inquiry, int64_t time, int64_t followers)
{
    struct unit *const *units = inquiry->facts->units.items;
    bool is_alone = followers == 0;
    for (size_t i = inquiry->facts->units.count; i-- > 0 && units[i]->start >= inquiry->life.low;) {
        if (units[i]->tenure == inquiry->tenure && units[i]->end <= time &&
            unit_surely_wrote(units[i]) && followers-- <= 0) {
            /* A follower that overlaps it may have been saved in its place. */
            if (is_alone) {
                inquiry_note_write(inquiry, units[i]);
            } else {
                inquiry_note_time(inquiry, units[i]->start);
            }
            return;
        }
    }
}

struct slice inquiry_setting_since(const struct inquiry *inquiry, const char *name,
                                   const char *usual, int64_t since)
{
    return stalls_setting(inquiry->stalls, inquiry->node, name, usual,
                          (struct range){since, inquiry->life.high});
}

int64_t inquiry_last_calm(const struct inquiry *inquiry, unsigned kinds, int64_t length_us)
{
    return stalls_last_calm(inquiry->stalls, inquiry->node, kinds, inquiry->life, length_us);
}

bool inquiry_has_sound_disk_at_end(const struct inquiry *inquiry)
{
    return inquiry_last_calm(inquiry, STALL_DISK, 0) == inquiry->life.high;
}
