#include "harness/tools/inspect/census.h"

#include "base/number.h"
#include "base/words.h"

enum {
    SECOND_MS = 1000,
    MINUTE_MS = 60 * SECOND_MS,
    HOUR_MS = 60 * MINUTE_MS,
    DAY_MS = 24 * HOUR_MS,
    MAX_VERSION_TEXT = 40,
};

const struct ttl_band ttl_bands[TTL_BAND_COUNT] = {
    {"expired", 0},
    {"under 1 s", SECOND_MS},
    {"under 1 min", MINUTE_MS},
    {"under 10 min", 10 * MINUTE_MS},
    {"under 1 h", HOUR_MS},
    {"under 1 day", DAY_MS},
    {"under 7 days", 7 * DAY_MS},
    {"under 30 days", INT64_C(30) * DAY_MS},
    {"longer", INT64_MAX},
};

static const struct {
    const char *property;
    const char *product;
} writers[] = {{"redis-ver", "Redis"}, {"valkey-ver", "Valkey"}, {"lapse-ver", "Lapse"}};

static struct census *census_of(struct rdb_visitor *visitor)
{
    return CONTAINER_OF(visitor, struct census, visitor);
}

static bool on_property(struct rdb_visitor *visitor, struct slice name, struct slice value,
                        struct error *error)
{
    struct census *census = census_of(visitor);
    for (size_t i = 0; i < COUNT_OF(writers); i++) {
        if (slice_is(name, writers[i].property)) {
            buffer_clear(&census->writer);
            buffer_printf(&census->writer, "%s ", writers[i].product);
            append_printable(&census->writer, slice_head(value, MAX_VERSION_TEXT));
        }
    }
    int64_t seconds;
    if (slice_is(name, "ctime") && parse_int64(value, &seconds) && seconds == (uint32_t)seconds) {
        census->has_creation_time = true;
        census->created.ms = seconds * SECOND_MS;
        census->at = census->at_creation ? census->created : census->at;
    }
    return rdb_position_read(&census->position, name, value, error);
}

static bool on_extra(struct rdb_visitor *visitor, enum rdb_extra extra, struct error *error)
{
    (void)error;
    census_of(visitor)->extras[extra]++;
    return true;
}

static bool on_begin_key(struct rdb_visitor *visitor, const struct rdb_key *key,
                         struct error *error)
{
    (void)error;
    census_of(visitor)->current.key = *key;
    return true;
}

static bool on_element(struct rdb_visitor *visitor, const struct rdb_element *element,
                       struct error *error)
{
    (void)error;
    struct census *census = census_of(visitor);
    census->current.elements++;
    census->fields_with_ttl += element->has_deadline;
    census->current.expired_fields += element->has_deadline && element->deadline.ms < census->at.ms;
    /* A field that would outlast its hash goes with the hash. */
    const struct rdb_key *key = &census->current.key;
    if (element->has_deadline && (!key->has_deadline || element->deadline.ms < key->deadline.ms)) {
        bursts_add(&census->bursts, key->name, true, element->deadline);
    }
    return true;
}

static void rank(struct ranking *ranking, const struct rdb_key *key, uint64_t bytes,
                 uint64_t elements)
{
    size_t place = ranking->count;
    while (place > 0 && ranking->keys[place - 1].bytes < bytes) {
        place--;
    }
    if (place == CENSUS_TOP) {
        return;
    }
    ranking->count = MIN(ranking->count + 1, CENSUS_TOP);
    struct big_key *slot = &ranking->keys[place];
    memmove(slot + 1, slot, (ranking->count - 1 - place) * sizeof *slot);
    *slot = (struct big_key){.name_length = key->name.length,
                             .database = key->database,
                             .kind = key->kind,
                             .bytes = bytes,
                             .elements = elements,
                             .deadline = key->deadline};
    memcpy(slot->name, key->name.data, MIN(key->name.length, CENSUS_MAX_NAME));
}

static void add_to_total(struct kind_total *total, const struct rdb_key *key, uint64_t bytes)
{
    total->keys++;
    total->with_ttl += key->has_deadline;
    total->bytes += bytes;
}

static void count_deadline(struct census *census, struct wall_time deadline)
{
    size_t band = 0;
    while (band + 1 < TTL_BAND_COUNT && deadline.ms >= census->at.ms + ttl_bands[band].below_ms) {
        band++;
    }
    census->ttl_histogram[band]++;
}

static bool on_end_key(struct rdb_visitor *visitor, const struct rdb_key *key, uint64_t size,
                       struct error *error)
{
    (void)error;
    struct census *census = census_of(visitor);
    uint64_t elements = census->current.elements;
    add_to_total(&census->all, key, size);
    add_to_total(&census->kinds[key->kind], key, size);
    tally_add(&census->databases, (int64_t)key->database);
    rank(key->has_deadline ? &census->biggest_with_ttl : &census->biggest_without_ttl, key, size,
         elements);
    if (key->has_deadline) {
        count_deadline(census, key->deadline);
        bursts_add(&census->bursts, key->name, false, key->deadline);
    }
    if (key->has_deadline && key->deadline.ms < census->at.ms) {
        census->expired_keys++;
    } else {
        census->expired_keys += elements > 0 && census->current.expired_fields == elements;
        census->expired_fields += census->current.expired_fields;
    }
    census->current.elements = census->current.expired_fields = 0;
    return true;
}

void census_begin(struct census *census, struct wall_time at, bool at_creation)
{
    *census = (struct census){.visitor = {.property = on_property,
                                          .extra = on_extra,
                                          .begin_key = on_begin_key,
                                          .element = on_element,
                                          .end_key = on_end_key},
                              .at = at,
                              .at_creation = at_creation};
}

void census_finish(struct census *census)
{
    tally_merge(&census->databases);
    bursts_finish(&census->bursts);
}

void census_free(struct census *census)
{
    buffer_free(&census->writer);
    ARRAY_FREE(&census->databases.rows);
    bursts_free(&census->bursts);
}

void big_key_append_name(struct buffer *out, const struct big_key *key)
{
    append_printable(out, (struct slice){key->name, MIN(key->name_length, CENSUS_MAX_NAME)});
    buffer_append_text(out, key->name_length > CENSUS_MAX_NAME ? "..." : "");
}
