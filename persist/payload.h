/* One value as DUMP gives it and RESTORE takes it: its RDB encoding, a version and a checksum. */
#pragma once

#include "persist/rdb_entry.h"

void payload_write_version(struct buffer *out, struct visible_entry visible, bool compresses,
                           enum rdb_version version);

static inline void payload_write(struct buffer *out, struct visible_entry visible, bool compresses)
{
    payload_write_version(out, visible, compresses, rdb_version_for(visible.entry));
}

/* The payload must pass rdb_payload_is_intact. */
struct entry *payload_read(struct slice payload, struct slice key,
                           const struct encoding_limits *limits, uint64_t hash_seed,
                           struct error *error);
