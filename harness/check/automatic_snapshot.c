/*
 * A primary rewrites an AOF that has grown as much as its settings say or that it was asked to
 * rewrite, and starts no rewrite or save that they rule out. Only INFO shows that. Findings count
 * as stuck.
 */
#include "base/clock.h"
#include "base/number.h"
#include "harness/check/checks.h"
#include "harness/check/facts/reports.h"
#include "harness/check/states/durability.h"

/* Two reports of one primary, which was left to itself in between. */
struct interval {
    const struct checking *checking;
    const struct history_operation *first;
    const struct history_operation *last;
    int node;
    struct range during;
};

static bool has_risen(const struct interval *interval, const char *counter)
{
    int64_t before = report_number(interval->first, counter);
    return before >= 0 && report_number(interval->last, counter) > before;
}

static bool is_at_rest(const struct history_operation *report)
{
    return report_number(report, "rdb_bgsave_in_progress") == 0 &&
           report_number(report, "aof_rewrite_in_progress") == 0 &&
           report_number(report, "aof_rewrite_scheduled") == 0;
}

static int64_t rewrite_percentage(const struct interval *interval)
{
    return stalls_number(&interval->checking->stalls, interval->node, "auto-aof-rewrite-percentage",
                         "100", interval->during);
}

/* Or -1. */
static int64_t least_size(const struct interval *interval)
{
    int64_t least;
    struct slice setting = stalls_setting(&interval->checking->stalls, interval->node,
                                          "auto-aof-rewrite-min-size", "64mb", interval->during);
    return parse_bytes(setting, &least) ? least : -1;
}

static bool rewrites_unasked(const struct interval *interval)
{
    return rewrite_percentage(interval) == 0 && is_at_rest(interval->first) &&
           has_risen(interval, "aof_rewrites");
}

/* An AOF takes what the stream does, and a few SELECTs more. */
static bool rewrites_too_soon(const struct interval *interval)
{
    static const char offset[] = "master_repl_offset";
    int64_t size = report_number(interval->first, "aof_current_size");
    int64_t growth = report_number(interval->last, offset) - report_number(interval->first, offset);
    int64_t least = least_size(interval);
    return size >= 0 && report_number(interval->first, "repl_backlog_active") == 1 &&
           report_number(interval->last, "repl_backlog_active") == 1 && growth >= 0 &&
           size < least / 2 - growth && is_at_rest(interval->first) &&
           has_risen(interval, "aof_rewrites");
}

/* One may have been under way, and one more due for what was written meanwhile. */
static bool rewrites_while_idle(const struct interval *interval)
{
    static const char changes[] = "rdb_changes_since_last_save";
    int64_t before = report_number(interval->first, "aof_rewrites");
    return before >= 0 && report_number(interval->last, "aof_rewrites") - before > 2 &&
           report_number(interval->first, changes) >= 0 &&
           report_number(interval->first, changes) == report_number(interval->last, changes) &&
           !has_risen(interval, "rdb_saves");
}

/* A save may come first. */
static bool misses_rewrite(const struct interval *interval)
{
    const struct stalls *stalls = &interval->checking->stalls;
    int64_t percentage = rewrite_percentage(interval);
    int64_t size = report_number(interval->first, "aof_current_size");
    int64_t base = report_number(interval->first, "aof_base_size");
    int64_t least = least_size(interval);
    return percentage > 0 && base >= 0 && least >= 0 && size > least &&
           (double)size > (double)MAX(base, 1) * (1.01 + (double)percentage / 100) &&
           (interval->last->start - interval->first->end) / 2 >
               stalls_snapshot_us(stalls, interval->node) &&
           report_number(interval->first, "aof_rewrites") >= 0 &&
           !has_risen(interval, "aof_rewrites") && is_at_rest(interval->first) &&
           is_at_rest(interval->last);
}

static bool saves_unasked(const struct interval *interval)
{
    return !save_point_may_be_due(&interval->checking->stalls, interval->node, interval->during) &&
           is_at_rest(interval->first) && has_risen(interval, "rdb_saves");
}

/* Each save starts the count of seconds again. One may have been under way, and one due. */
static bool saves_too_often(const struct interval *interval)
{
    const struct checking *checking = interval->checking;
    struct range during = interval->during;
    struct slice points = stalls_setting(&checking->stalls, interval->node, "save", "", during);
    int64_t before = report_number(interval->first, "rdb_saves");
    int64_t extra = report_number(interval->last, "rdb_saves") - before - 2;
    bool is_too_often =
        points.length > 0 && before >= 0 && extra > 0 &&
        clock_is_steady(&checking->facts.nodes[interval->node].clock, during.low, during.high);
    for (struct save_point point; is_too_often && save_point_take(&points, &point);) {
        is_too_often = (during.high - during.low) / extra < point.within_us / 2 - SECOND;
    }
    return is_too_often;
}

/* A SET or a reaping makes one change for each word or more of the stream. Others can make many. */
static int64_t most_changes(const struct interval *interval)
{
    static const char offset[] = "master_repl_offset";
    int64_t before = report_number(interval->first, "rdb_changes_since_last_save");
    int64_t growth = report_number(interval->last, offset) - report_number(interval->first, offset);
    bool is_known = before >= 0 && growth >= 0 &&
                    report_number(interval->first, "repl_backlog_active") == 1 &&
                    report_number(interval->last, "repl_backlog_active") == 1;
    ARRAY_EACH(fill, &interval->checking->facts.unrecorded) {
        is_known &= (*fill)->text.length > 0 &&
                    ((*fill)->end < interval->during.low || (*fill)->start > interval->during.high);
    }
    ARRAY_EACH(each, &interval->checking->facts.units) {
        const struct unit *unit = *each;
        is_known &= unit->node != interval->node || !unit->writes ||
                    unit->end < interval->during.low || unit->start > interval->during.high ||
                    (unit->call_count == 1 && slice_is(unit->calls->args[0], "set"));
    }
    return is_known ? before + growth / (int64_t)strlen("$0\r\n\r\n") : INT64_MAX;
}

static bool saves_too_soon(const struct interval *interval)
{
    struct slice points =
        stalls_setting(&interval->checking->stalls, interval->node, "save", "", interval->during);
    bool is_early =
        points.length > 0 && is_at_rest(interval->first) && has_risen(interval, "rdb_saves");
    int64_t changes = is_early ? most_changes(interval) : 0;
    for (struct save_point point; is_early && save_point_take(&points, &point);) {
        is_early = changes < point.changes;
    }
    return is_early;
}

static const struct {
    bool (*applies)(const struct interval *interval);
    const char *deed;
} mistakes[] = {
    {rewrites_unasked, "rewrote its AOF unasked, under auto-aof-rewrite-percentage 0"},
    {rewrites_while_idle, "rewrote its AOF again and again, though nothing was written"},
    {rewrites_too_soon, "rewrote an AOF that was smaller than auto-aof-rewrite-min-size"},
    {misses_rewrite, "did not rewrite an AOF that had grown past its limits"},
    {saves_unasked, "saved unasked, though no save point was due"},
    {saves_too_often, "saved more often than its save points allow"},
    {saves_too_soon, "saved after fewer changes than its save points ask for"},
};

/* A failed snapshot puts off the next. */
static bool is_sound_primary(const struct interval *interval, struct range lately)
{
    const struct stalls *stalls = &interval->checking->stalls;
    const tenure_array *tenures = &stalls->facts->tenures;
    int tenure = tenures_find(tenures, interval->node, lately.low, interval->during.high);
    return tenure != NO_TENURE && tenure_is_primary(&tenures->items[tenure]) &&
           tenures->items[tenure].surely_until > interval->during.high &&
           !stalls_touch(stalls, interval->node, STALL_PROCESS | STALL_SNAPSHOTS, lately) &&
           !stalls_touch(stalls, interval->node, STALL_DISK, (struct range){0, lately.high});
}

/* An order can wait for a snapshot to end. */
static bool is_left_alone(const struct interval *interval)
{
    const struct checking *checking = interval->checking;
    const struct facts *facts = &checking->facts;
    int node = interval->node;
    struct range lately = {interval->during.low - stalls_snapshot_us(&checking->stalls, node),
                           interval->during.high + stalls_patience_us(&checking->stalls)};
    ARRAY_EACH(operation, &facts->history->operations) {
        if (operation->node == node && operation->start <= interval->during.high &&
            operation->end >= lately.low &&
            slice_is_among(operation->args[0],
                           "config debug save bgsave bgrewriteaof flushall shutdown sync psync")) {
            return false;
        }
    }
    return is_sound_primary(interval, lately);
}

static void report(struct checking *checking, const struct interval *interval, const char *deed)
{
    const struct history_operation *operations = checking->history->operations.items;
    struct finding finding = finding_about(checking, NO_KEY, VERDICT_VIOLATION, interval->node);
    finding_cite_operation(&finding, (size_t)(interval->first - operations));
    finding_cite_operation(&finding, (size_t)(interval->last - operations));
    finding.start = interval->during.low;
    finding.end = interval->during.high;
    finding.topic = "automatic snapshot";
    checking_report(checking, CHECK_STUCK, finding, "Between %s and %s, %s %s",
                    phrase_time(checking, finding.start), phrase_time(checking, finding.end),
                    phrase_node(checking, interval->node), deed);
}

/* Whether it promised a rewrite, and had the time for it and for a save before it. Of the other
 * orders, only a save leaves that promise standing. */
static bool owes_rewrite(const struct interval *interval)
{
    const struct checking *checking = interval->checking;
    int64_t by = interval->last->start - 2 * stalls_snapshot_us(&checking->stalls, interval->node);
    bool owes = false;
    for (const struct history_operation *order = interval->first; order < interval->last; order++) {
        if (order->node != interval->node) {
            continue;
        }
        if (slice_is_among(order->args[0], "config debug flushall shutdown sync psync")) {
            return false;
        }
        owes |= slice_is(order->args[0], "bgrewriteaof") && order->start >= interval->first->end &&
                order->end < by && order->reply != NULL && order->reply->type != RESP_ERROR;
    }
    return owes;
}

static bool forgets_rewrite(const struct interval *interval)
{
    return report_number(interval->first, "aof_rewrites") >= 0 &&
           !has_risen(interval, "aof_rewrites") && is_at_rest(interval->last) &&
           owes_rewrite(interval) && is_sound_primary(interval, interval->during);
}

static void judge_interval(struct checking *checking, const struct interval *interval)
{
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        if (mistakes[i].applies(interval) && is_left_alone(interval)) {
            report(checking, interval, mistakes[i].deed);
        }
    }
    if (forgets_rewrite(interval)) {
        report(checking, interval, "accepted a BGREWRITEAOF, and never began it");
    }
}

static void judge(struct checking *checking)
{
    const struct history_operation *latest[HISTORY_MAX_NODES] = {0};
    ARRAY_EACH(operation, &checking->history->operations) {
        if (report_field(operation, "aof_enabled").data == NULL) {
            continue;
        }
        const struct history_operation *first = latest[operation->node];
        latest[operation->node] = operation;
        if (first != NULL && checking->history->dropped == 0) {
            struct interval interval = {
                checking, first, operation, operation->node, {first->start, operation->end}};
            judge_interval(checking, &interval);
        }
    }
}

const struct check automatic_snapshot_check = {.only_with = "info", .judge = judge};
