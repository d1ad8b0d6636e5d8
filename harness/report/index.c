#include "harness/report/index.h"

#include "harness/report/frame.h"
#include "harness/report/markup.h"
#include "host/files.h"

static void end_table(struct index *index)
{
    if (index->columns > 0) {
        frame_close_table(&index->tables);
    }
    ARRAY_EACH(title, &index->titles) {
        free(*title);
    }
    index->titles.count = index->columns = 0;
}

void index_begin_table(struct index *index, const char *title, enum index_layout layout,
                       size_t columns)
{
    end_table(index);
    index->layout = layout;
    index->columns = columns;
    frame_open_table(&index->tables, NULL, title);
}

static void add_title(struct index *index, const char *title)
{
    buffer_append_text(&index->tables, index->titles.count == 0 ? "<thead><tr>" : "");
    ARRAY_PUSH(&index->titles, text_copy(title));
    markup_element(&index->tables, "th", title);
    buffer_append_text(&index->tables,
                       index->titles.count == index->columns ? "</tr></thead>\n" : "");
}

static void write_contents(struct buffer *out, const struct index_cell *cell, const char *text)
{
    if (cell->folder != NULL) {
        frame_open_link(out, cell->folder);
    }
    if (cell->has_outcome) {
        frame_pill(out, outcome_of_status(cell->exit_status));
    }
    markup_element(out, cell->is_code ? "code" : "span", text);
    buffer_append_text(out, cell->folder != NULL ? "</a>" : "");
    if (cell->note != NULL) {
        markup_element(out, "p class=\"note\"", cell->note);
    }
}

/* A cell without an outcome is for a run that could not take place, which is no difference. */
static void compare(struct index *index, const struct index_cell *cell, const char *text)
{
    if (index->layout != INDEX_COMPARISON || !cell->has_outcome) {
        return;
    }
    char *likeness = text_format("%d %s", cell->exit_status, text);
    index->differs |= index->likeness != NULL && strcmp(index->likeness, likeness) != 0;
    free(index->likeness);
    index->likeness = likeness;
}

static void end_row(struct index *index)
{
    buffer_printf(&index->tables, "%s</th>%s</tr>\n", index->differs ? " <mark>differs</mark>" : "",
                  buffer_text(&index->row));
    buffer_clear(&index->row);
    free(index->likeness);
    index->likeness = NULL;
    index->differs = false;
    index->cells = 0;
}

void index_add(struct index *index, const struct index_cell *cell)
{
    const char *text = cell->text != NULL ? cell->text : "";
    if (index->titles.count < index->columns) {
        add_title(index, text);
        return;
    }
    if (index->cells == 0) {
        buffer_append_text(&index->tables, "<tr><th>");
        write_contents(&index->tables, cell, text);
    } else {
        frame_open_cell(&index->row, "", index->titles.items[index->cells]);
        write_contents(&index->row, cell, text);
        buffer_append_text(&index->row, "</td>");
        compare(index, cell, text);
    }
    if (++index->cells == index->columns) {
        end_row(index);
    }
}

bool index_save(struct index *index, const char *name, int exit_status, const char *summary,
                const char *folder, struct error *error)
{
    struct buffer page = {0};
    end_table(index);
    frame_open(&page, name, outcome_of_status(exit_status), NULL);
    markup_element(&page, "p class=\"summary\"", summary);
    buffer_printf(&page, "</header>\n%s", buffer_text(&index->tables));
    frame_close(&page);
    char *path = text_format("%s/report.html", folder);
    bool saved = file_save(path, buffer_slice(&page), error);
    free(path);
    buffer_free(&page);
    return saved;
}

void index_free(struct index *index)
{
    end_table(index);
    ARRAY_FREE(&index->titles);
    buffer_free(&index->tables);
    buffer_free(&index->row);
    free(index->likeness);
}
