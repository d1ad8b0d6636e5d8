#include "harness/check/checking.h"

#include "harness/check/facts/splits.h"

struct finding finding_about(const struct checking *checking, int key, enum verdict verdict,
                             int node)
{
    struct finding finding = {
        .verdict = verdict, .node = node, .start = TIME_NEVER, .cause = NO_EVENT};
    if (key != NO_KEY) {
        finding.db = checking->facts.keys.all.items[key].db;
        finding.key = checking->facts.keys.all.items[key].name;
    }
    return finding;
}

void finding_cite_operation(struct finding *finding, size_t operation)
{
    for (size_t i = 0; i < finding->operation_count; i++) {
        if (finding->operations[i] == operation) {
            return;
        }
    }
    if (finding->operation_count < FINDING_MAX_OPERATIONS) {
        finding->operations[finding->operation_count++] = operation;
    }
}

void finding_cite(struct finding *finding, const struct unit *unit)
{
    if (unit == NULL) {
        return;
    }
    finding->start = MIN(finding->start, unit->start);
    finding->end = MAX(finding->end, unit->end);
    if (unit->answer != NO_OPERATION) {
        finding_cite_operation(finding, unit->first);
        finding_cite_operation(finding, unit->answer);
    }
}

static int compare_operations(const void *left, const void *right, void *context)
{
    const struct history_operation *operations = context;
    size_t a = *(const size_t *)left;
    size_t b = *(const size_t *)right;
    return operations[a].start != operations[b].start
               ? COMPARE(operations[a].start, operations[b].start)
               : COMPARE(a, b);
}

/* The worst verdict comes first, and then the largest. */
static size_t rank_of(const struct check_result *result, const struct finding *finding)
{
    size_t rank = 0;
    ARRAY_EACH(other, &result->findings) {
        rank += other->verdict > finding->verdict ||
                (other->verdict == finding->verdict && other->size_us >= finding->size_us);
    }
    return rank;
}

/* Where the findings with this verdict must end. */
static size_t rank_limit(const struct check_result *result, enum verdict verdict)
{
    size_t limit = CHECK_MAX_FINDINGS;
    ARRAY_EACH(other, &result->findings) {
        limit += other->verdict > verdict;
    }
    return limit;
}

static bool repeats_another(const struct check_result *result, const struct finding *finding)
{
    ARRAY_EACH(other, &result->findings) {
        if (other->verdict == finding->verdict && strcmp(other->sentence, finding->sentence) == 0) {
            return true;
        }
    }
    return false;
}

static void keep(struct checking *checking, struct check_result *result, struct finding finding)
{
    if (repeats_another(result, &finding)) {
        free(finding.sentence);
        return;
    }
    finding.start = MIN(finding.start, finding.end);
    if (finding.operation_count > 1) {
        qsort_r(finding.operations, finding.operation_count, sizeof(size_t), compare_operations,
                checking->history->operations.items);
    }
    size_t rank = rank_of(result, &finding);
    ARRAY_PUSH(&result->findings, finding);
    struct finding *kept = result->findings.items;
    memmove(&kept[rank + 1], &kept[rank], (result->findings.count - 1 - rank) * sizeof *kept);
    kept[rank] = finding;

    size_t limit = rank_limit(result, finding.verdict);
    if (limit < result->findings.count && kept[limit].verdict == finding.verdict) {
        free(kept[limit].sentence);
        ARRAY_REMOVE(&result->findings, limit);
    }
}

static void append_split(struct checking *checking, size_t cause, struct buffer *sentence)
{
    const struct split *split = splits_find(&checking->facts, cause);
    if (split != NULL) {
        buffer_printf(sentence, "; %s took writes for %s on the minority side",
                      phrase_node(checking, split->node),
                      phrase_duration(checking, split->length_us));
    }
}

void checking_report(struct checking *checking, enum check_id check, struct finding finding,
                     const char *format, ...)
{
    struct check_result *result = &checking->judgement->checks[check];
    result->violations += finding.verdict == VERDICT_VIOLATION;
    result->anomalies += finding.verdict == VERDICT_ANOMALY;
    result->undecided += finding.verdict == VERDICT_INCONCLUSIVE;
    result->verdict = MAX(result->verdict, finding.verdict);
    ARRAY_PUSH(&result->sightings,
               (struct sighting){finding.verdict, finding.key, MIN(finding.start, finding.end),
                                 finding.end, finding.topic});
    if (rank_of(result, &finding) < rank_limit(result, finding.verdict)) {
        struct buffer sentence = {0};
        va_list arguments;
        va_start(arguments, format);
        buffer_vprintf(&sentence, format, arguments);
        va_end(arguments);
        append_split(checking, finding.cause, &sentence);
        finding.sentence = text_format("%s.", buffer_text(&sentence));
        buffer_free(&sentence);
        keep(checking, result, finding);
    }
    arena_clear(&checking->phrases);
}
