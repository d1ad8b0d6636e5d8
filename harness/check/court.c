#include "harness/check/court.h"

#include "base/words.h"
#include "harness/history/describe.h"

struct finding finding_about(const struct cell *cell, enum verdict verdict, int node)
{
    struct finding finding = {
        .verdict = verdict, .node = node, .start = TIME_NEVER, .cause = NO_EVENT};
    if (cell != NULL) {
        finding.db = cell->db;
        finding.key = cell->key;
        finding.field = cell->field;
    }
    return finding;
}

static void cite_operation(struct finding *finding, size_t operation)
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

void finding_cite(struct finding *finding, const struct access *access)
{
    if (access == NULL) {
        return;
    }
    finding->start = MIN(finding->start, access->start);
    finding->end = MAX(finding->end, access->end);
    if (access->link == NO_LINK && access->node != NO_NODE) {
        cite_operation(finding, access->source);
        cite_operation(finding, access->answer);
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

static void keep(struct court *court, struct check_result *result, struct finding finding)
{
    if (repeats_another(result, &finding)) {
        free(finding.sentence);
        return;
    }
    finding.start = MIN(finding.start, finding.end);
    if (finding.operation_count > 1) {
        qsort_r(finding.operations, finding.operation_count, sizeof(size_t), compare_operations,
                court->history->operations.items);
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

void court_file(struct court *court, enum check_id check, struct finding finding,
                const char *format, ...)
{
    struct check_result *result = &court->judgement->checks[check];
    result->violations += finding.verdict == VERDICT_VIOLATION;
    result->anomalies += finding.verdict == VERDICT_ANOMALY;
    result->undecided += finding.verdict == VERDICT_INCONCLUSIVE;
    result->verdict = MAX(result->verdict, finding.verdict);
    ARRAY_PUSH(&result->sightings, (struct sighting){finding.verdict, finding.key,
                                                     MIN(finding.start, finding.end), finding.end});
    if (rank_of(result, &finding) < rank_limit(result, finding.verdict)) {
        struct buffer sentence = {0};
        va_list arguments;
        va_start(arguments, format);
        buffer_vprintf(&sentence, format, arguments);
        va_end(arguments);
        finding.sentence = text_format("%s.", buffer_text(&sentence));
        buffer_free(&sentence);
        keep(court, result, finding);
    }
    arena_clear(&court->phrases);
}

const char *court_keep(struct court *court, struct buffer *text)
{
    const char *phrase = arena_copy(&court->phrases, buffer_slice(text)).data;
    buffer_free(text);
    return phrase;
}

const char *court_node(struct court *court, int node)
{
    struct buffer text = {0};
    append_printable(&text, slice_of(court->history->nodes.items[node].name));
    return court_keep(court, &text);
}

const char *court_bytes(struct court *court, struct slice bytes)
{
    struct buffer text = {0};
    describe_bytes(&text, bytes);
    return court_keep(court, &text);
}

const char *court_place(struct court *court, int db, struct slice key, struct slice field)
{
    struct buffer text = {0};
    if (field.data != NULL) {
        buffer_printf(&text, "field %s of ", court_bytes(court, field));
    }
    buffer_append_text(&text, "key ");
    describe_bytes(&text, key);
    if (db != 0) {
        buffer_printf(&text, " in database %d", db);
    }
    return court_keep(court, &text);
}

const char *court_cell(struct court *court, const struct cell *cell)
{
    return court_place(court, cell->db, cell->key, cell->field);
}

const char *court_duration(struct court *court, int64_t duration_us)
{
    struct buffer text = {0};
    describe_duration(&text, duration_us);
    return court_keep(court, &text);
}

const char *court_time(struct court *court, int64_t time)
{
    struct buffer text = {0};
    describe_time(&text, time);
    return court_keep(court, &text);
}

const char *court_event(struct court *court, size_t event)
{
    struct buffer text = {0};
    describe_event(&text, court->history, event);
    return court_keep(court, &text);
}
