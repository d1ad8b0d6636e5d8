#include "harness/tools/narration.h"

#include "harness/cli/text_table.h"

enum {
    TIME_WIDTH = 8,
    ACTION_WIDTH = 46,
};

void narration_print_step(void *context, enum cue cue, const struct report_step *step)
{
    (void)context;
    static const enum style styles[] = {[CUE_FAULT] = STYLE_FAULT, [CUE_NOTE] = STYLE_DIM};
    if (cue == CUE_SAY) {
        terminal_print(STYLE_BOLD, "\n%s\n", step->say);
        return;
    }
    terminal_print(STYLE_DIM, "%*.3f s  ", TIME_WIDTH, (double)step->start / (double)SECOND);
    terminal_print(step->failed ? STYLE_BAD : styles[cue], "%s", step->action);
    if (step->result != NULL) {
        int padding = ACTION_WIDTH - (int)text_width(slice_of(step->action));
        terminal_print(step->failed         ? STYLE_BAD
                       : cue == CUE_CHECKED ? STYLE_GOOD
                                            : STYLE_PLAIN,
                       "%*s  %s", MAX(padding, 0), "", step->result);
    }
    terminal_print(STYLE_DIM, "%s", step->was_excused ? "  (failed, as it may)" : "");
    terminal_print(STYLE_PLAIN, "\n");
}

void narration_print_judgement(const struct report *report, bool brief)
{
    struct buffer text = {0};
    judgement_describe(&text, report->judgement, report->history, brief);
    report_describe_gaps(&text, report);
    terminal_print(STYLE_PLAIN, "%s", buffer_text(&text));
    buffer_free(&text);
}

enum style narration_style_of(enum verdict verdict)
{
    return verdict == VERDICT_VIOLATION ? STYLE_BAD
           : verdict >= VERDICT_ANOMALY ? STYLE_WARNING
                                        : STYLE_GOOD;
}

static void show_progress(void *context, size_t done, size_t total)
{
    (void)context;
    progress_show("judging: %zu%%", done * 100 / total);
}

struct check_options narration_check_options(void)
{
    return (struct check_options){.on_progress = show_progress};
}
