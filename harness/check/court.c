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

/* The worst verdict comes first, and then the largest. Returns false if it is not among the kept.
 */
static bool find_rank(struct check_result *result, const struct finding *finding, size_t *rank)
{
    size_t peers = 0;
    size_t last_peer = 0;
    *rank = 0;
    ARRAY_EACH(other, &result->findings) {
        bool is_peer = other->verdict == finding->verdict;
        *rank +=
            other->verdict > finding->verdict || (is_peer && other->size_us >= finding->size_us);
        peers += is_peer;
        last_peer = is_peer ? (size_t)(other - result->findings.items) : last_peer;
    }
    if (peers == CHECK_MAX_FINDINGS && *rank <= last_peer) {
        free(result->findings.items[last_peer].sentence);
        ARRAY_REMOVE(&result->findings, last_peer);
        peers--;
    }
    return peers < CHECK_MAX_FINDINGS;
}

void court_file(struct court *court, enum check_id check, struct finding finding,
                const char *format, ...)
{
    struct check_result *result = &court->judgement->checks[check];
    result->violations += finding.verdict == VERDICT_VIOLATION;
    result->anomalies += finding.verdict == VERDICT_ANOMALY;
    result->undecided += finding.verdict == VERDICT_INCONCLUSIVE;
    result->verdict = MAX(result->verdict, finding.verdict);
    size_t rank;
    if (find_rank(result, &finding, &rank)) {
        struct buffer sentence = {0};
        va_list arguments;
        va_start(arguments, format);
        buffer_vprintf(&sentence, format, arguments);
        va_end(arguments);
        finding.sentence = text_format("%s.", buffer_text(&sentence));
        buffer_free(&sentence);
        finding.start = MIN(finding.start, finding.end);
        if (finding.operation_count > 1) {
            qsort_r(finding.operations, finding.operation_count, sizeof(size_t), compare_operations,
                    court->history->operations.items);
        }
        ARRAY_PUSH(&result->findings, finding);
        struct finding *place = &result->findings.items[rank];
        memmove(place + 1, place, (result->findings.count - 1 - rank) * sizeof *place);
        *place = finding;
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
