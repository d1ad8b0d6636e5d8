/* The inquiry into what one tenure has surely left in its node's files. */
#pragma once

#include "harness/check/states/durability.h"

struct inquiry {
    const struct facts *facts;
    const struct stalls *stalls;
    int tenure;
    int node;
    struct range life;
    enum event_kind ending;
    int64_t snapshot_us;
    struct saving saving;
};

/* Each of these raises `saving`. */
void inquiry_note_time(struct inquiry *inquiry, int64_t since);
void inquiry_note_write(struct inquiry *inquiry, const struct unit *write);
/* Notes the last write that so many others had followed by that time. */
void inquiry_note_write_by(struct inquiry *inquiry, int64_t time, int64_t followers);

/* As stalls_setting and stalls_last_calm, up to the end of its life. */
struct slice inquiry_setting_since(const struct inquiry *inquiry, const char *name,
                                   const char *usual, int64_t since);
int64_t inquiry_last_calm(const struct inquiry *inquiry, unsigned kinds, int64_t length_us);
bool inquiry_has_sound_disk_at_end(const struct inquiry *inquiry);

/* inquiry_aof.c */
void inquiry_follow_aof(struct inquiry *inquiry);
void inquiry_follow_aof_of_replica(struct inquiry *inquiry);
/* inquiry_rdb.c */
void inquiry_follow_snapshots(struct inquiry *inquiry);
