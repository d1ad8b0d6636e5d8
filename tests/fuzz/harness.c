/* The files that users give the harness. What is read is written, and reads the same again. */
#include "base/contract.h"
#include "harness/history/file.h"
#include "harness/report/formats.h"
#include "harness/scenario/scenario.h"
#include "tests/fuzz/targets.h"

static bool rewrite_scenario(struct slice yaml, struct buffer *out)
{
    struct scenario scenario = {0};
    bool ok = scenario_parse(&scenario, "fuzz.yaml", yaml, &(struct error){0});
    if (ok) {
        scenario_write(&scenario, out);
    }
    scenario_free(&scenario);
    return ok;
}

static bool rewrite_history(struct slice lines, struct buffer *out)
{
    struct history history = {0};
    FILE *in = fmemopen((void *)lines.data, lines.length, "r");
    bool ok = history_read(&history, in, &(struct error){0});
    fclose(in);
    if (ok) {
        char *text;
        size_t length;
        FILE *stream = open_memstream(&text, &length);
        history_write(&history, stream);
        fclose(stream);
        buffer_append(out, (struct slice){text, length});
        free(text);

        struct judgement judgement = {0};
        struct report report = {.name = "fuzz", .history = &history, .judgement = &judgement};
        check_history(&history, &(struct check_options){.max_steps = 100000}, &judgement);
        page_write(out, &report);
        buffer_truncate(out, length);
        judgement_free(&judgement);
    }
    history_free(&history);
    return ok;
}

static void require_stable(bool (*rewrite)(struct slice, struct buffer *), struct slice input)
{
    struct buffer once = {0};
    struct buffer twice = {0};
    if (rewrite(input, &once)) {
        REQUIRE(rewrite(buffer_slice(&once), &twice));
        REQUIRE(slice_equal(buffer_slice(&once), buffer_slice(&twice)));
    }
    buffer_free(&once);
    buffer_free(&twice);
}

void fuzz_scenario(struct slice input)
{
    require_stable(rewrite_scenario, input);
}

void fuzz_history(struct slice input)
{
    require_stable(rewrite_history, input);
}
