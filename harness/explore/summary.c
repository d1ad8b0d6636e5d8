#include "harness/explore/summary.h"

#include <inttypes.h>

#include "harness/cli/terminal.h"
#include "harness/history/describe.h"
#include "harness/report/quantity.h"

static void append_amount(struct buffer *out, int64_t amount, const char *noun)
{
    quantity_describe(out, UNIT_COUNT, (double)amount);
    buffer_printf(out, " %s%s", noun, amount == 1 ? "" : "s");
}

void summary_print_case(const struct tally_case *shown)
{
    terminal_print(shown->is_inconclusive ? STYLE_WARNING : STYLE_BAD, "seed %" PRId64 " %s: %s\n",
                   shown->seed, shown->is_inconclusive ? "is inconclusive" : "failed",
                   shown->symptom);
    terminal_print(STYLE_PLAIN, "  %s\n  Saved as %s, with %" PRId64 " step%s. To replay it:\n",
                   shown->sentence, shown->scenario, shown->steps, shown->steps == 1 ? "" : "s");
    terminal_print(STYLE_BOLD, "  %s\n\n", shown->replay);
}

static void print_counts(const char *title, const tally_counts *counts)
{
    if (counts->count == 0) {
        return;
    }
    terminal_print(STYLE_BOLD, "%10s  %s\n", "Seeds", title);
    struct buffer seeds = {0};
    ARRAY_EACH(count, counts) {
        buffer_clear(&seeds);
        quantity_describe(&seeds, UNIT_COUNT, (double)count->seeds);
        terminal_print(STYLE_PLAIN, "%10s  %s\n", buffer_text(&seeds), count->name);
    }
    buffer_free(&seeds);
    terminal_print(STYLE_PLAIN, "\n");
}

static void print_totals(const struct tally *tally)
{
    struct buffer line = {0};
    buffer_printf(&line, "Explored %s", tally->search);
    if (tally->shards.count == 1 && tally->shard_count > 1) {
        buffer_printf(&line, ", shard %" PRId64 "/%" PRId64, tally->shards.items[0],
                      tally->shard_count);
    }
    buffer_append_text(&line, ":\n");
    append_amount(&line, tally->seeds, "seed");
    buffer_append_text(&line, ", ");
    append_amount(&line, tally->operations, "operation");
    buffer_append_text(&line, " and ");
    append_amount(&line, tally->faults, "fault");
    buffer_append_text(&line, " in ");
    describe_duration(&line, MIN(tally->duration_ms, INT64_MAX / MILLISECOND) * MILLISECOND);
    terminal_print(STYLE_PLAIN, "%s of cluster time.\n", buffer_text(&line));
    buffer_free(&line);
}

static void print_remark(enum style style, int64_t seeds, const char *remark)
{
    if (seeds > 0) {
        struct buffer subject = {0};
        append_amount(&subject, seeds, "seed");
        terminal_print(style, "%s %s.\n", buffer_text(&subject), remark);
        buffer_free(&subject);
    }
}

void summary_print(const struct tally *tally)
{
    print_counts("Rare paths reached", &tally->paths);
    print_counts("Anomalies, each explained by a fault", &tally->anomalies);
    print_totals(tally);
    int64_t failures = tally_failures(tally);
    print_remark(STYLE_WARNING, tally->planned - tally->seeds, "did not run");
    print_remark(STYLE_WARNING, (int64_t)tally->cases.count - failures, "could not be judged");
    print_remark(STYLE_BAD, failures, "failed");
    if (failures == 0) {
        terminal_print(STYLE_GOOD, "No violation.\n");
    }
}

void summary_print_missing_shards(const struct tally *tally)
{
    struct buffer missing = {0};
    for (int64_t shard = 1; shard <= tally->shard_count; shard++) {
        if (!tally_has_shard(tally, shard)) {
            buffer_printf(&missing, " %" PRId64 "/%" PRId64, shard, tally->shard_count);
        }
    }
    if (missing.length > 0) {
        terminal_print(STYLE_WARNING, "These shards are missing:%s\n", buffer_text(&missing));
    }
    buffer_free(&missing);
}
