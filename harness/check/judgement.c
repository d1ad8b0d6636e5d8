/* The names of checks and verdicts, and a judgement as text. */
#include "harness/check/check.h"
#include "harness/history/describe.h"

enum {
    FINDINGS_SHOWN = 3
};

static const struct check_info infos[CHECK_COUNT] = {
    [CHECK_NOT_LINEARIZABLE] =
        {"not-linearizable", "On one primary, each key behaves as if commands ran one at a time.",
         "operations on primaries"},
    [CHECK_LATE_READ] = {"late-read", "No node returns a value after its deadline.",
                         "reads of keys with a deadline"},
    [CHECK_EARLY_EXPIRY] = {"early-expiry",
                            "No live key goes missing without a delete or an eviction.",
                            "reads of keys before their deadline"},
    [CHECK_RESURRECTION] = {"resurrection", "A value that was deleted or has expired stays gone.",
                            "reads of keys that had gone"},
    [CHECK_STALE_READ] = {"stale-read", "A replica's reads match a growing prefix of the stream.",
                          "reads on replicas"},
    [CHECK_LOST_WRITE] = {"lost-write",
                          "Acknowledged writes stay, and WAIT counts only replicas that have them.",
                          "WAITs and keys read after a failover or restart"},
    [CHECK_DOUBLE_LOCK] = {"double-lock", "A lease has one holder at a time.", "leases"},
    [CHECK_DIVERGENCE] = {"divergence",
                          "Nodes at one replication ID and offset store the same keys, values and "
                          "deadlines.",
                          "keys compared"},
    [CHECK_REPLICA_EXPIRY] = {"replica-expiry",
                              "A replica removes keys only because of the stream or a resync.",
                              "samples of replicas"},
    [CHECK_STUCK] = {"stuck", "Once faults stop, every replica catches up.", "waits for replicas"},
    [CHECK_UNREAPED] = {"unreaped",
                        "A primary reaps what is due, within a time that suits its engine.",
                        "looks at what a primary stores"},
    [CHECK_MISSED_EVENT] = {"missed-event",
                            "A subscriber hears once of each key that expires or is evicted.",
                            "events"},
    [CHECK_BLOCKED_CLIENT] =
        {"blocked-client",
         "A client that waits to pop is served, told of a demotion, or timed out.",
         "blocking pops"},
    [CHECK_REPEATED_WRITE] = {"repeated-write",
                              "A write that is sent again after a lost reply takes effect once.",
                              "writes sent again"},
};

const struct check_info *check_info(enum check_id check)
{
    return &infos[check];
}

bool check_find(struct slice name, enum check_id *check)
{
    for (enum check_id each = 0; each < CHECK_COUNT; each++) {
        if (slice_is(name, infos[each].name)) {
            *check = each;
            return true;
        }
    }
    return false;
}

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {
        [VERDICT_NOT_EXERCISED] = "not exercised",
        [VERDICT_PASS] = "pass",
        [VERDICT_ANOMALY] = "anomaly",
        [VERDICT_INCONCLUSIVE] = "inconclusive",
        [VERDICT_VIOLATION] = "violation",
    };
    return names[verdict];
}

void judgement_free(struct judgement *judgement)
{
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        ARRAY_EACH(finding, &judgement->checks[check].findings) {
            free(finding->sentence);
        }
        ARRAY_FREE(&judgement->checks[check].findings);
        ARRAY_FREE(&judgement->checks[check].sightings);
    }
    ARRAY_EACH(command, &judgement->unjudged) {
        free(command->name);
    }
    ARRAY_EACH(command, &judgement->lacking) {
        free(command->name);
    }
    ARRAY_FREE(&judgement->unjudged);
    ARRAY_FREE(&judgement->lacking);
    arena_free(&judgement->names);
}

static void describe_finding(struct buffer *out, const struct finding *finding,
                             const struct history *history)
{
    buffer_printf(out, "    %s\n", finding->sentence);
    for (size_t i = 0; i < finding->operation_count; i++) {
        buffer_append_text(out, "      ");
        describe_time(out, history->operations.items[finding->operations[i]].start);
        buffer_append_text(out, "  ");
        describe_operation(out, history, finding->operations[i]);
        buffer_append_byte(out, '\n');
    }
}

static void describe_result(struct buffer *out, enum check_id check,
                            const struct check_result *result, const struct history *history)
{
    buffer_printf(out, "  %-17s %s", infos[check].name, verdict_name(result->verdict));
    if (result->verdict == VERDICT_PASS) {
        buffer_printf(out, " (%s: %zu)", infos[check].evidence, result->evidence);
    }
    buffer_append_byte(out, '\n');
    size_t shown = MIN(result->findings.count, FINDINGS_SHOWN);
    for (size_t i = 0; i < shown; i++) {
        describe_finding(out, &result->findings.items[i], history);
    }
    size_t total = result->violations + result->anomalies + result->undecided;
    if (total > shown) {
        buffer_printf(out, "    and %zu more\n", total - shown);
    }
}

static void list_checks(struct buffer *out, const struct judgement *judgement, enum verdict verdict)
{
    size_t listed = 0;
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        const struct check_result *result = &judgement->checks[check];
        if (result->verdict != verdict) {
            continue;
        }
        if (listed++ == 0) {
            buffer_printf(out, "  %s:", verdict_name(verdict));
        }
        buffer_printf(out, "%s %s", listed > 1 ? "," : "", infos[check].name);
        if (verdict == VERDICT_PASS) {
            buffer_printf(out, " (%zu)", result->evidence);
        }
    }
    buffer_append_text(out, listed > 0 ? "\n" : "");
}

void judgement_describe(struct buffer *out, const struct judgement *judgement,
                        const struct history *history, bool brief)
{
    for (enum check_id check = 0; check < CHECK_COUNT; check++) {
        if (!brief || judgement->checks[check].verdict > VERDICT_PASS) {
            describe_result(out, check, &judgement->checks[check], history);
        }
    }
    if (brief) {
        list_checks(out, judgement, VERDICT_PASS);
        list_checks(out, judgement, VERDICT_NOT_EXERCISED);
    }
}
