/* The input as an RDB file and as a RESTORE payload. What loads must survive being saved. */
#include "base/contract.h"
#include "persist/payload.h"
#include "persist/rdb_format.h"
#include "persist/rdb_reader.h"
#include "tests/fuzz/targets.h"
#include "tests/support/samples.h"

/* No mutation would find the checksum. */
static struct buffer sealed(struct slice bytes)
{
    struct buffer whole = {0};
    uint64_t checksum = htole64(rdb_checksum(0, bytes));
    buffer_append(&whole, bytes);
    buffer_append(&whole, (struct slice){(const char *)&checksum, sizeof checksum});
    return whole;
}

static void load_and_save(struct slice file)
{
    const struct rdb_load_options options = {.skips_unsupported = true};
    struct dataset *whole = sample_load(file, SIZE_MAX, options).dataset;
    struct dataset *piecemeal = sample_load(file, 7, options).dataset;
    REQUIRE((whole == NULL) == (piecemeal == NULL));
    if (whole == NULL) {
        return;
    }
    struct buffer saved = sample_saved(whole, (struct rdb_save_options){.compresses = true});
    struct dataset *again = sample_load(buffer_slice(&saved), SIZE_MAX, options).dataset;
    REQUIRE(again != NULL && same_data(whole, again) && same_data(whole, piecemeal));
    buffer_free(&saved);
    dataset_free(whole);
    dataset_free(piecemeal);
    dataset_free(again);
}

static void restore(struct slice payload)
{
    struct error error;
    struct entry *entry =
        rdb_payload_is_intact(payload)
            ? payload_read(payload, SLICE("key"), &default_encoding_limits, 0, &error)
            : NULL;
    if (entry != NULL) {
        entry_free(entry);
    }
}

void fuzz_rdb(struct slice input)
{
    struct buffer whole = sealed(input);
    load_and_save(buffer_slice(&whole));
    restore(buffer_slice(&whole));
    buffer_free(&whole);
}
