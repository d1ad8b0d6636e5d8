/* Shows an inspection to a person. */
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "harness/cli/terminal.h"
#include "harness/history/describe.h"
#include "harness/tools/inspect/inspection.h"

#define BAR "########################################"

/* Returned by value, so that several can be arguments of one call. */
struct phrase {
    char text[64];
};

static struct phrase size_phrase(uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 1024 && unit + 1 < COUNT_OF(units); unit++) {
        size /= 1024;
    }
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.*f %s", unit > 0, size, units[unit]);
    return phrase;
}

static struct phrase time_phrase(struct wall_time time)
{
    struct phrase phrase = {"out of range"};
    time_t seconds = time.ms / 1000;
    struct tm fields;
    if (gmtime_r(&seconds, &fields) != NULL) {
        strftime(phrase.text, sizeof phrase.text, "%Y-%m-%d %H:%M:%S UTC", &fields);
    }
    return phrase;
}

static struct phrase distance_phrase(const struct census *census, struct wall_time time)
{
    const int64_t far_ms = INT64_MAX / MILLISECOND;
    int64_t distance_ms = MIN(MAX(time.ms, 0), far_ms) - census->at.ms;
    struct buffer duration = {0};
    describe_duration(&duration, distance_ms * MILLISECOND);
    struct phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, distance_ms < 0 ? "%s ago" : "in %s",
             buffer_text(&duration));
    buffer_free(&duration);
    return phrase;
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void print_files(const struct inspection *inspection)
{
    const struct playback *playback = &inspection->playback;
    ARRAY_EACH(file, &playback->files) {
        terminal_print(STYLE_PLAIN, "  File         %s, %s\n", file->path,
                       size_phrase(file->size).text);
    }
    if (playback->is_aof) {
        terminal_print(STYLE_PLAIN, "  Commands     %" PRIu64 "\n", inspection->commands);
    }
    if (inspection->skipped_commands > 0) {
        terminal_print(STYLE_WARNING,
                       "  Skipped      %" PRIu64 " command%s that Lapse cannot replay\n",
                       inspection->skipped_commands, plural(inspection->skipped_commands));
    }
    if (playback->torn.path != NULL) {
        terminal_print(STYLE_WARNING, "  Torn tail    %s from offset %" PRIu64 " of %s\n",
                       size_phrase(playback->torn.length).text, playback->torn.offset,
                       playback->torn.path);
    }
}

static void print_origin(const struct inspection *inspection)
{
    const struct census *census = &inspection->census;
    if (!inspection->playback.is_aof) {
        terminal_print(STYLE_BOLD, "RDB version %u\n", inspection->rdb_version);
    } else if (inspection->rdb_version != 0) {
        terminal_print(STYLE_BOLD, "AOF on a base of RDB version %u\n", inspection->rdb_version);
    } else {
        terminal_print(STYLE_BOLD, "AOF\n");
    }
    print_files(inspection);
    if (census->writer.length > 0) {
        terminal_print(STYLE_PLAIN, "  Written by   %.*s\n", SLICE_ARGS(census->writer));
    }
    if (census->has_creation_time) {
        terminal_print(STYLE_PLAIN, "  Created      %s\n", time_phrase(census->created).text);
    }
    if (rdb_position_is_known(&census->position)) {
        terminal_print(STYLE_PLAIN, "  Replication  ID %s, offset %" PRId64 ", database %u\n",
                       census->position.at.id.text, census->position.at.offset,
                       census->position.at.db);
    } else {
        terminal_print(STYLE_PLAIN, "  Replication  no position: a restart needs a full sync\n");
    }
}

static void print_total(const char *label, const struct kind_total *total)
{
    terminal_print(STYLE_PLAIN, "  %-12s %12" PRIu64 " %12" PRIu64 " %12" PRIu64 " %12s\n", label,
                   total->keys, total->with_ttl, total->keys - total->with_ttl,
                   size_phrase(total->bytes).text);
}

static void print_count_if_any(const char *label, uint64_t count)
{
    if (count > 0) {
        terminal_print(STYLE_PLAIN, "  %s: %" PRIu64 "\n", label, count);
    }
}

static void print_kinds(const struct census *census)
{
    terminal_print(STYLE_BOLD, "\n%-14s %12s %12s %12s %12s\n", "Type", "Keys", "With a TTL",
                   "With none", "Size");
    for (enum rdb_kind kind = 0; kind < RDB_KIND_COUNT; kind++) {
        if (census->kinds[kind].keys > 0) {
            print_total(rdb_kind_name(kind), &census->kinds[kind]);
        }
    }
    print_total("all", &census->all);
    ARRAY_EACH(row, &census->databases.rows) {
        terminal_print(STYLE_PLAIN, "  Keys in database %" PRId64 ": %" PRIu64 "\n", row->number,
                       row->count);
    }
    print_count_if_any("Hash fields with a TTL", census->fields_with_ttl);
    print_count_if_any("Function libraries", census->extras[RDB_FUNCTION_LIBRARY]);
    print_count_if_any("Records of module data", census->extras[RDB_MODULE_DATA]);
}

static void print_histogram(const struct census *census)
{
    terminal_print(STYLE_BOLD, "\nTime to live at %s\n", time_phrase(census->at).text);
    for (size_t i = 0; i < TTL_BAND_COUNT; i++) {
        uint64_t keys = census->ttl_histogram[i];
        uint64_t width = (keys * strlen(BAR) + census->all.with_ttl - 1) / census->all.with_ttl;
        terminal_print(STYLE_PLAIN, "  %-14s %10" PRIu64 "%s%.*s\n", ttl_bands[i].label, keys,
                       keys > 0 ? "  " : "", (int)width, BAR);
    }
}

static void print_burst(const struct census *census, const struct burst *burst)
{
    terminal_print(STYLE_PLAIN, "  %s %12" PRIu64 " key%s", time_phrase(burst->start).text,
                   burst->keys, plural(burst->keys));
    if (burst->fields > 0) {
        terminal_print(STYLE_PLAIN, " and %" PRIu64 " hash field%s", burst->fields,
                       plural(burst->fields));
    }
    terminal_print(STYLE_PLAIN, "  %s\n", distance_phrase(census, burst->start).text);
    uint64_t others = burst->keys + burst->fields;
    ARRAY_EACH(share, &burst->prefixes) {
        terminal_print(STYLE_PLAIN, "%38" PRIu64 " %s*\n", share->count, share->text);
        others -= share->count;
    }
    if (burst->prefixes.count > 0 && others > 0) {
        terminal_print(STYLE_PLAIN, "%38" PRIu64 " under other names\n", others);
    }
}

static void print_bursts(const struct census *census)
{
    terminal_print(STYLE_BOLD, "\nSeconds in which many keys fall due together\n");
    ARRAY_EACH(burst, &census->bursts.list) {
        print_burst(census, burst);
    }
    if (census->bursts.list.count == 0) {
        terminal_print(STYLE_PLAIN, "  none\n");
    }
}

static void print_big_key(const struct census *census, const struct big_key *key, bool has_ttl)
{
    struct buffer line = {0};
    buffer_printf(&line, "  %10s  %-6s  db %" PRIu64 "  ", size_phrase(key->bytes).text,
                  rdb_kind_name(key->kind), key->database);
    big_key_append_name(&line, key);
    if (key->elements > 0) {
        buffer_printf(&line, "  (%" PRIu64 " element%s)", key->elements, plural(key->elements));
    }
    if (has_ttl) {
        buffer_printf(&line, "  due %s", distance_phrase(census, key->deadline).text);
    }
    terminal_print(STYLE_PLAIN, "%s\n", buffer_text(&line));
    buffer_free(&line);
}

static void print_ranking(const struct census *census, bool has_ttl)
{
    const struct ranking *ranking =
        has_ttl ? &census->biggest_with_ttl : &census->biggest_without_ttl;
    if (ranking->count > 0) {
        terminal_print(STYLE_BOLD, "\nBiggest keys with %s TTL\n", has_ttl ? "a" : "no");
    }
    for (size_t i = 0; i < ranking->count; i++) {
        print_big_key(census, &ranking->keys[i], has_ttl);
    }
}

static void print_loads(const struct inspection *inspection)
{
    const struct census *census = &inspection->census;
    uint64_t expired = census->expired_keys;
    uint64_t live = census->all.keys - expired;
    terminal_print(STYLE_BOLD, "\nLoaded at %s\n", time_phrase(census->at).text);
    terminal_print(STYLE_PLAIN, "  A primary keeps %" PRIu64 " key%s and %s %" PRIu64 " expired\n",
                   live, plural(live), inspection->playback.is_aof ? "then reaps" : "drops",
                   expired);
    terminal_print(STYLE_PLAIN,
                   "  A replica keeps %" PRIu64 " key%s and hides %" PRIu64 " of them\n",
                   census->all.keys, plural(census->all.keys), expired);
    print_count_if_any("Expired hash fields, which fare the same", census->expired_fields);
}

void inspection_print_text(const struct inspection *inspection)
{
    const struct census *census = &inspection->census;
    print_origin(inspection);
    print_kinds(census);
    if (census->all.with_ttl > 0) {
        print_histogram(census);
    }
    if (census->all.with_ttl + census->fields_with_ttl > 0) {
        print_bursts(census);
    }
    print_ranking(census, true);
    print_ranking(census, false);
    print_loads(inspection);
}
