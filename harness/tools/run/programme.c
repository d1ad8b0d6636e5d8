#include "harness/tools/run/programme.h"

#include "harness/cli/cli.h"
#include "harness/cli/terminal.h"
#include "harness/run/servers.h"
#include "harness/run/text_table.h"

static struct performance performance_of(const struct programme *programme,
                                         const struct catalog_entry *entry,
                                         const struct venue *venue)
{
    struct performance performance = programme->pattern;
    performance.entry = entry;
    performance.launch.request.scenario = &entry->scenario;
    performance.launch.options.server = venue->server;
    return performance;
}

static bool can_host(const struct programme *programme, const struct catalog_entry *entry,
                     const struct venue *venue, struct error *error)
{
    return run_supports(&entry->scenario, programme->pattern.launch.is_simulated, error) &&
           server_meets_needs(&venue->identity, &entry->scenario, error);
}

bool programme_check(const struct programme *programme, struct error *error)
{
    ARRAY_EACH(entry, &programme->entries) {
        size_t hosts = 0;
        struct error obstacle = {0};
        ARRAY_EACH(venue, &programme->venues) {
            struct performance performance = performance_of(programme, entry, venue);
            if (!can_host(programme, entry, venue, &obstacle)) {
                continue;
            }
            if (!launch_check(&performance.launch, error)) {
                return false;
            }
            hosts++;
        }
        if (hosts == 0 && !entry->is_optional) {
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

static int perform_alone(const struct programme *programme)
{
    const struct catalog_entry *entry = programme->entries.items;
    struct performance performance = performance_of(programme, entry, programme->venues.items);
    struct buffer server = {0};
    server_describe(&server, &programme->venues.items[0].identity);
    terminal_print(STYLE_BOLD, "%s", entry->scenario.name);
    terminal_print(STYLE_DIM, " on %s%s\n", buffer_text(&server),
                   performance.launch.is_simulated ? ", simulated" : "");
    if (entry->scenario.about != NULL) {
        terminal_print(STYLE_PLAIN, "%s\n", entry->scenario.about);
    }
    buffer_free(&server);
    performance.folder = programme->folder;
    performance_give(&performance);

    int status = performance.status;
    if (status == EXIT_BAD_INPUT) {
        buffer_truncate(&performance.details,
                        slice_trim(buffer_slice(&performance.details)).length);
        terminal_complain(buffer_text(&performance.details));
    } else {
        terminal_print(STYLE_BAD, "\n%s", buffer_text(&performance.details));
        terminal_print(style_of(status), "%s\n", buffer_text(&performance.summary));
        terminal_print(STYLE_DIM, "Report: %s/report.html\n", programme->folder);
    }
    performance_free(&performance);
    return status;
}

/* Scenarios from different folders may share a name. */
static char *folder_of(const struct programme *programme, const struct catalog_entry *entry,
                       const struct venue *venue)
{
    struct buffer path = {0};
    size_t namesakes = 0;
    for (const struct catalog_entry *other = programme->entries.items; other < entry; other++) {
        namesakes += strcmp(other->scenario.name, entry->scenario.name) == 0;
    }
    buffer_printf(&path, "%s/%s", programme->folder, entry->scenario.name);
    if (namesakes > 0) {
        buffer_printf(&path, ".%zu", namesakes + 1);
    }
    if (programme->venues.count > 1) {
        buffer_printf(&path, "/server-%td", venue - programme->venues.items + 1);
    }
    char *folder = text_copy(buffer_text(&path));
    buffer_free(&path);
    return folder;
}

static int perform_in_table(const struct programme *programme, const struct catalog_entry *entry,
                            const struct venue *venue, struct buffer *cell)
{
    struct performance performance = performance_of(programme, entry, venue);
    struct error obstacle;
    if (!can_host(programme, entry, venue, &obstacle)) {
        buffer_append_text(cell, "n/a");
        return EXIT_AS_EXPECTED;
    }
    char *folder = folder_of(programme, entry, venue);
    performance.folder = folder;
    performance.is_quiet = true;
    performance_give(&performance);
    buffer_append(cell, buffer_slice(&performance.summary));
    int status = performance.status;
    if (status != EXIT_AS_EXPECTED && !programme->writes_markdown) {
        struct buffer server = {0};
        server_describe(&server, &venue->identity);
        terminal_print(style_of(status), "%s on %s: %s\n", entry->scenario.name,
                       buffer_text(&server), buffer_text(cell));
        terminal_print(STYLE_PLAIN, "%s\n", buffer_text(&performance.details));
        buffer_free(&server);
    }
    performance_free(&performance);
    free(folder);
    return status;
}

static int perform_all(const struct programme *programme)
{
    struct text_table table = {.columns = 1 + programme->venues.count,
                               .is_markdown = programme->writes_markdown};
    int status = EXIT_AS_EXPECTED;
    buffer_append_text(text_table_cell(&table), "Scenario");
    ARRAY_EACH(venue, &programme->venues) {
        server_describe(text_table_cell(&table), &venue->identity);
    }
    ARRAY_EACH(entry, &programme->entries) {
        buffer_append_text(text_table_cell(&table), entry->scenario.name);
        ARRAY_EACH(venue, &programme->venues) {
            struct buffer *cell = text_table_cell(&table);
            if (status != EXIT_INTERRUPTED) {
                status = status_worse(status, perform_in_table(programme, entry, venue, cell));
            }
        }
    }
    struct buffer text = {0};
    text_table_finish(&table, &text);
    terminal_print(STYLE_PLAIN, "%s", buffer_text(&text));
    if (!programme->writes_markdown) {
        terminal_print(STYLE_DIM, "\nReports: %s\n", programme->folder);
    }
    buffer_free(&text);
    return status;
}

int programme_perform(const struct programme *programme)
{
    progress_begin();
    return programme->entries.count * programme->venues.count == 1 && !programme->writes_markdown
               ? perform_alone(programme)
               : perform_all(programme);
}
