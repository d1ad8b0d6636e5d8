/* Counts what was judged, and names what was not. */
#include <ctype.h>

#include "base/words.h"
#include "harness/check/checks.h"

enum {
    LONGEST_NAME = 40,
    MOST_NAMES = 100, /* past these, the rest are counted together */
};

static char *name_of(const struct history_operation *operation, const struct model_command *command)
{
    struct buffer text = {0};
    append_printable(&text, command != NULL ? slice_of(command->name)
                                            : slice_head(operation->args[0], LONGEST_NAME));
    char *name = text_copy(buffer_text(&text));
    for (char *c = name; *c != '\0'; c++) {
        *c = (char)(*c == '|' ? ' ' : toupper((unsigned char)*c));
    }
    buffer_free(&text);
    return name;
}

static void add_name(command_counts *counts, char *name)
{
    if (counts->count >= MOST_NAMES) {
        free(name);
        name = text_copy("others");
    }
    ARRAY_EACH(each, counts) {
        if (strcmp(each->name, name) == 0) {
            each->count++;
            free(name);
            return;
        }
    }
    ARRAY_PUSH(counts, (struct command_count){name, 1});
}

static int compare_counts(const void *left, const void *right)
{
    const struct command_count *a = left;
    const struct command_count *b = right;
    return a->count != b->count ? COMPARE(b->count, a->count) : strcmp(a->name, b->name);
}

static void sort_counts(command_counts *counts)
{
    if (counts->count > 1) {
        qsort(counts->items, counts->count, sizeof *counts->items, compare_counts);
    }
}

static void count_evidence(struct checking *checking, const struct unit *unit)
{
    const struct tenure *tenure = &checking->facts.tenures.items[unit->tenure];
    bool is_heir = tenure_is_primary(tenure) && tenure->previous != NO_TENURE;
    checking_count(checking, tenure_is_primary(tenure) ? CHECK_NOT_LINEARIZABLE : CHECK_STALE_READ,
                   1);
    checking_count(checking, CHECK_LATE_READ, (unit->met & MET_DEADLINE) != 0);
    checking_count(checking, CHECK_EARLY_EXPIRY, (unit->met & MET_LIVE) != 0);
    checking_count(checking, CHECK_RESURRECTION, (unit->met & MET_GONE) != 0);
    checking_count(checking, CHECK_LOST_WRITE, is_heir && (unit->met & MET_INHERITED) != 0);
}

/* Those that got no reply, were turned away, or have nothing to do with keys count neither way. */
static void count_operation(struct checking *checking, size_t index, enum coverage coverage)
{
    const struct history_operation *operation = &checking->history->operations.items[index];
    const struct resp_value *reply = operation->reply;
    struct judgement *judgement = checking->judgement;
    bool has_failed = reply != NULL && reply->type == RESP_ERROR;
    if (coverage == COVERAGE_JUDGED && !has_failed) {
        judgement->judged++;
        return;
    }
    const struct model_command *command = model_command_find(operation->args, operation->count);
    if (coverage == COVERAGE_JUDGED && command != NULL &&
        model_judges_error(command, reply,
                           checking->facts.nodes[operation->node].is_lapse_server)) {
        judgement->judged++;
    } else if (has_failed && slice_starts_with(reply->text, "ERR unknown command")) {
        add_name(&judgement->lacking, name_of(operation, command));
    } else if (operation->end != TIME_NEVER && (reply == NULL || !model_is_refusal(reply)) &&
               (command == NULL || !(command->flags & MODEL_NO_DATA))) {
        add_name(&judgement->unjudged, name_of(operation, command));
    }
}

void coverage_count(struct checking *checking)
{
    const struct history *history = checking->history;
    enum coverage *coverage = allocate_zeroed(history->operations.count + 1, sizeof *coverage);
    ARRAY_EACH(each, &checking->facts.units) {
        const struct unit *unit = *each;
        bool is_judged =
            unit->coverage == COVERAGE_JUDGED && unit->is_certain && unit->tenure != NO_TENURE;
        if (is_judged) {
            count_evidence(checking, unit);
        }
        if (is_judged && unit->answer != NO_OPERATION) {
            coverage[unit->answer] = COVERAGE_JUDGED;
        }
    }
    for (size_t i = 0; i < history->operations.count; i++) {
        size_t answer = checking->facts.places[i].answer;
        /* A transaction counts as its commands. One that did not run counts neither way. */
        if (answer != NO_OPERATION) {
            count_operation(checking, i, coverage[answer]);
        }
    }
    sort_counts(&checking->judgement->unjudged);
    sort_counts(&checking->judgement->lacking);
    free(coverage);
}
