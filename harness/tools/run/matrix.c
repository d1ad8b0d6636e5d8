#include "harness/tools/run/matrix.h"

#include "harness/cli/cli.h"
#include "harness/cli/terminal.h"
#include "harness/cli/text_table.h"
#include "harness/report/index.h"

static struct scenario_run run_of(const struct matrix *matrix, const struct catalog_entry *entry,
                                  const struct matrix_column *column)
{
    struct scenario_run run = matrix->common;
    run.entry = entry;
    run.launch.request.scenario = &entry->scenario;
    run.launch.options.server = column->server;
    return run;
}

static bool can_run(const struct launch *launch, struct need *need, struct error *error)
{
    *need = (struct need){0};
    if (!run_supports(launch->request.scenario, launch->is_simulated, error)) {
        *need = launch->is_simulated ? (struct need){.what = "real time"}
                                     : (struct need){.what = "the simulator"};
        return false;
    }
    return !launch_lacks(launch, need) || launch_check(launch, error);
}

bool matrix_check(const struct matrix *matrix, struct error *error)
{
    ARRAY_EACH(entry, &matrix->entries) {
        size_t able = 0;
        struct error obstacle = {0};
        ARRAY_EACH(column, &matrix->columns) {
            struct scenario_run run = run_of(matrix, entry, column);
            if (!can_run(&run.launch, &(struct need){0}, &obstacle)) {
                continue;
            }
            if (!launch_check(&run.launch, error)) {
                return false;
            }
            able++;
        }
        if (able == 0 && !entry->is_optional) {
            *error = obstacle;
            return false;
        }
    }
    return true;
}

static enum style style_of(int status)
{
    return status == EXIT_AS_EXPECTED    ? STYLE_GOOD
           : status == EXIT_INCONCLUSIVE ? STYLE_WARNING
                                         : STYLE_BAD;
}

static int run_alone(const struct matrix *matrix)
{
    const struct catalog_entry *entry = matrix->entries.items;
    struct scenario_run run = run_of(matrix, entry, matrix->columns.items);
    terminal_print(STYLE_BOLD, "%s", entry->scenario.name);
    terminal_print(STYLE_DIM, " on %s%s\n", matrix->columns.items[0].title,
                   run.launch.is_simulated ? ", simulated" : "");
    if (entry->scenario.about != NULL) {
        terminal_print(STYLE_PLAIN, "%s\n", entry->scenario.about);
    }
    run.out = matrix->out;
    run.folder = matrix->out->path;
    scenario_run_execute(&run);

    int status = run.status;
    if (status == EXIT_BAD_INPUT) {
        buffer_truncate(&run.details, slice_trim(buffer_slice(&run.details)).length);
        terminal_complain(buffer_text(&run.details));
    } else {
        terminal_print(STYLE_BAD, "\n%s", buffer_text(&run.details));
        terminal_print(style_of(status), "%s\n", buffer_text(&run.summary));
        terminal_print(STYLE_DIM, "Report: %s/report.html\n", matrix->out->path);
    }
    scenario_run_free(&run);
    return status;
}

/* Scenarios from different folders may share a name. */
static char *folder_of(const char *parent, const struct matrix *matrix,
                       const struct catalog_entry *entry, const struct matrix_column *column)
{
    struct buffer path = {0};
    size_t namesakes = 0;
    for (const struct catalog_entry *other = matrix->entries.items; other < entry; other++) {
        namesakes += strcmp(other->scenario.name, entry->scenario.name) == 0;
    }
    buffer_printf(&path, "%s/%s", parent, entry->scenario.name);
    if (namesakes > 0) {
        buffer_printf(&path, ".%zu", namesakes + 1);
    }
    if (matrix->columns.count > 1) {
        buffer_printf(&path, "/server-%td", column - matrix->columns.items + 1);
    }
    char *folder = text_copy(buffer_text(&path));
    buffer_free(&path);
    return folder;
}

/* The runs so far, for the terminal and for the page above their reports. */
struct overview {
    struct text_table table;
    struct index index;
    size_t runs;
    size_t passes;
};

static void add_text(struct overview *overview, const char *text)
{
    buffer_append_text(text_table_cell(&overview->table), text);
    index_add(&overview->index, &(struct index_cell){.text = text});
}

static void add_run(struct overview *overview, struct scenario_run *run, const char *folder)
{
    struct buffer shown = {0};
    check_set_append(&shown, run->shown, ", ");
    buffer_append(text_table_cell(&overview->table), buffer_slice(&run->summary));
    index_add(
        &overview->index,
        &(struct index_cell){.text = buffer_text(&shown),
                             .note = run->reason.length > 0 ? buffer_text(&run->reason) : NULL,
                             .folder = run->has_report ? folder : NULL,
                             .has_outcome = true,
                             .exit_status = run->status});
    overview->runs++;
    overview->passes += run->status == EXIT_AS_EXPECTED;
    buffer_free(&shown);
}

static int run_in_table(const struct matrix *matrix, const struct catalog_entry *entry,
                        const struct matrix_column *column, struct overview *overview)
{
    struct scenario_run run = run_of(matrix, entry, column);
    struct error obstacle;
    struct need need;
    if (!can_run(&run.launch, &need, &obstacle)) {
        buffer_printf(text_table_cell(&overview->table), "n/a%s%s",
                      need.what[0] != '\0' ? ": needs " : "", need.what);
        index_add(&overview->index,
                  &(struct index_cell){.text = "Not run", .note = obstacle.message});
        return EXIT_AS_EXPECTED;
    }
    char *folder = folder_of(matrix->out->path, matrix, entry, column);
    run.out = matrix->out;
    run.folder = folder;
    run.index_folder = matrix->columns.count > 1 ? "../.." : "..";
    run.is_quiet = true;
    scenario_run_execute(&run);
    add_run(overview, &run, folder + strlen(matrix->out->path) + 1);
    int status = run.status;
    if (status != EXIT_AS_EXPECTED && !matrix->writes_markdown) {
        terminal_print(style_of(status), "%s on %s: %s\n", entry->scenario.name, column->title,
                       buffer_text(&run.summary));
        terminal_print(STYLE_PLAIN, "%s\n", buffer_text(&run.details));
    } else if (status == EXIT_BAD_INPUT) {
        terminal_tell(buffer_text(&run.details));
    }
    scenario_run_free(&run);
    free(folder);
    return status;
}

static bool save_index(const struct matrix *matrix, struct overview *overview, int status,
                       struct error *error)
{
    size_t count = matrix->entries.count;
    char *name = count == 1 ? text_copy(matrix->entries.items[0].scenario.name)
                            : text_format("%zu scenarios", count);
    char *summary = text_format("%zu of %zu runs passed.", overview->passes, overview->runs);
    bool saved = output_folder_check_free(matrix->out, matrix->out->path, "report.html", error) &&
                 index_save(&overview->index, name, status, summary, matrix->out->path, error);
    index_free(&overview->index);
    free(summary);
    free(name);
    return saved;
}

static int run_all(const struct matrix *matrix)
{
    size_t columns = 1 + matrix->columns.count;
    struct overview overview = {
        .table = {.columns = columns, .is_markdown = matrix->writes_markdown}};
    struct buffer text = {0};
    int status = EXIT_AS_EXPECTED;
    index_begin_table(&overview.index, "Runs", INDEX_COMPARISON, columns);
    add_text(&overview, "Scenario");
    ARRAY_EACH(column, &matrix->columns) {
        add_text(&overview, column->title);
    }
    ARRAY_EACH(entry, &matrix->entries) {
        add_text(&overview, entry->scenario.name);
        ARRAY_EACH(column, &matrix->columns) {
            if (status == EXIT_INTERRUPTED) {
                add_text(&overview, "");
            } else {
                status = status_worse(status, run_in_table(matrix, entry, column, &overview));
            }
        }
    }
    text_table_finish(&overview.table, &text);
    terminal_print(STYLE_PLAIN, "%s", buffer_text(&text));
    struct error error;
    if (!save_index(matrix, &overview, status, &error)) {
        status = status_worse(status, cli_refuse(&error));
    } else if (!matrix->writes_markdown) {
        terminal_print(STYLE_DIM, "\nReport: %s/report.html\n", matrix->out->path);
    }
    buffer_free(&text);
    return status;
}

static bool is_alone(const struct matrix *matrix)
{
    return matrix->entries.count * matrix->columns.count == 1 && !matrix->writes_markdown;
}

void matrix_plan_files(const struct matrix *matrix, struct output_folder *out)
{
    output_folder_will_write(out, ".", "report.html");
    ARRAY_EACH(entry, &matrix->entries) {
        output_folder_will_read(out, entry->operand);
        ARRAY_EACH(column, &matrix->columns) {
            char *folder = folder_of(".", matrix, entry, column);
            scenario_run_plan_files(&entry->scenario, is_alone(matrix) ? "." : folder, out);
            free(folder);
        }
    }
}

int matrix_run(const struct matrix *matrix)
{
    progress_begin();
    return is_alone(matrix) ? run_alone(matrix) : run_all(matrix);
}
