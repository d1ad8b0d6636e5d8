#include "harness/tools/run/matrix.h"

#include "harness/cli/cli.h"
#include "harness/cli/terminal.h"
#include "harness/driver/servers.h"
#include "harness/run/text_table.h"

static struct scenario_run run_of(const struct matrix *matrix, const struct catalog_entry *entry,
                                  const struct matrix_column *column)
{
    struct scenario_run run = matrix->common;
    run.entry = entry;
    run.launch.request.scenario = &entry->scenario;
    run.launch.options.server = column->server;
    return run;
}

static bool can_run(const struct matrix *matrix, const struct catalog_entry *entry,
                    const struct matrix_column *column, struct error *error)
{
    return run_supports(&entry->scenario, matrix->common.launch.is_simulated, error) &&
           server_meets_needs(&column->identity, &entry->scenario, error);
}

bool matrix_check(const struct matrix *matrix, struct error *error)
{
    ARRAY_EACH(entry, &matrix->entries) {
        size_t able = 0;
        struct error obstacle = {0};
        ARRAY_EACH(column, &matrix->columns) {
            struct scenario_run run = run_of(matrix, entry, column);
            if (!can_run(matrix, entry, column, &obstacle)) {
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
    struct buffer server = {0};
    server_describe(&server, &matrix->columns.items[0].identity);
    terminal_print(STYLE_BOLD, "%s", entry->scenario.name);
    terminal_print(STYLE_DIM, " on %s%s\n", buffer_text(&server),
                   run.launch.is_simulated ? ", simulated" : "");
    if (entry->scenario.about != NULL) {
        terminal_print(STYLE_PLAIN, "%s\n", entry->scenario.about);
    }
    buffer_free(&server);
    run.folder = matrix->folder;
    scenario_run_execute(&run);

    int status = run.status;
    if (status == EXIT_BAD_INPUT) {
        buffer_truncate(&run.details, slice_trim(buffer_slice(&run.details)).length);
        terminal_complain(buffer_text(&run.details));
    } else {
        terminal_print(STYLE_BAD, "\n%s", buffer_text(&run.details));
        terminal_print(style_of(status), "%s\n", buffer_text(&run.summary));
        terminal_print(STYLE_DIM, "Report: %s/report.html\n", matrix->folder);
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

static int run_in_table(const struct matrix *matrix, const struct catalog_entry *entry,
                        const struct matrix_column *column, struct buffer *cell)
{
    struct scenario_run run = run_of(matrix, entry, column);
    struct error obstacle;
    if (!can_run(matrix, entry, column, &obstacle)) {
        buffer_append_text(cell, "n/a");
        return EXIT_AS_EXPECTED;
    }
    char *folder = folder_of(matrix->folder, matrix, entry, column);
    run.folder = folder;
    run.is_quiet = true;
    scenario_run_execute(&run);
    buffer_append(cell, buffer_slice(&run.summary));
    int status = run.status;
    if (status != EXIT_AS_EXPECTED && !matrix->writes_markdown) {
        struct buffer server = {0};
        server_describe(&server, &column->identity);
        terminal_print(style_of(status), "%s on %s: %s\n", entry->scenario.name,
                       buffer_text(&server), buffer_text(cell));
        terminal_print(STYLE_PLAIN, "%s\n", buffer_text(&run.details));
        buffer_free(&server);
    }
    scenario_run_free(&run);
    free(folder);
    return status;
}

static int run_all(const struct matrix *matrix)
{
    struct text_table table = {.columns = 1 + matrix->columns.count,
                               .is_markdown = matrix->writes_markdown};
    int status = EXIT_AS_EXPECTED;
    buffer_append_text(text_table_cell(&table), "Scenario");
    ARRAY_EACH(column, &matrix->columns) {
        server_describe(text_table_cell(&table), &column->identity);
    }
    ARRAY_EACH(entry, &matrix->entries) {
        buffer_append_text(text_table_cell(&table), entry->scenario.name);
        ARRAY_EACH(column, &matrix->columns) {
            struct buffer *cell = text_table_cell(&table);
            if (status != EXIT_INTERRUPTED) {
                status = status_worse(status, run_in_table(matrix, entry, column, cell));
            }
        }
    }
    struct buffer text = {0};
    text_table_finish(&table, &text);
    terminal_print(STYLE_PLAIN, "%s", buffer_text(&text));
    if (!matrix->writes_markdown) {
        terminal_print(STYLE_DIM, "\nReports: %s\n", matrix->folder);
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
