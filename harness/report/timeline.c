/* The frame of the timeline and of the list of operations, which assets/explorer.js fills. */
#include "harness/history/describe.h"
#include "harness/report/quantity.h"
#include "harness/report/sections.h"

static const char timeline[] =
    "<section id=\"timeline\"><h2>Timeline</h2>\n"
    "<p id=\"no-script\">The timeline and the list of operations need JavaScript.</p>\n"
    "<form id=\"filter\" autocomplete=\"off\">"
    "<label>Key <input name=\"key\" type=\"search\" placeholder=\"a name, or part of one\"></label>"
    "<label>Client <select name=\"client\"></select></label>"
    "<label>Node <select name=\"node\"></select></label>"
    "<label>From (s) <input name=\"from\" type=\"number\" step=\"any\"></label>"
    "<label>To (s) <input name=\"to\" type=\"number\" step=\"any\"></label></form>\n"
    "<p id=\"zoom\" class=\"buttons\"></p>\n"
    "<div id=\"lanes\" class=\"lanes\" tabindex=\"0\" role=\"group\" "
    "aria-label=\"Timeline\"></div>\n"
    "<p class=\"legend\"><span><i class=\"primary\"></i>primary</span> "
    "<span><i class=\"replica\"></i>replica</span> <span><i class=\"down\"></i>down</span> "
    "<span><i class=\"answered\"></i>answered</span> <span><i class=\"refused\"></i>error</span> "
    "<span><i class=\"unanswered\"></i>no reply</span></p>\n"
    "<p class=\"note\">Drag across the lanes to zoom in, or focus them and press +, -, 0 or an "
    "arrow. "
    "Choose one key to see its life on each node.</p>\n"
    "<ul id=\"faults\" class=\"events\"></ul><div id=\"life\"></div></section>\n";

static const char operations[] =
    "<section id=\"operations\"><h2>Operations</h2><p class=\"buttons\">"
    "<button id=\"previous\">Previous</button><button id=\"next\">Next</button>"
    "<span id=\"count\" role=\"status\"></span></p>\n"
    "<table><thead><tr><th>Time</th><th>Took</th><th>Client</th><th>Node</th><th>Key</th>"
    "<th>Command</th><th>Reply</th></tr></thead><tbody id=\"rows\"></tbody></table>\n"
    "<p class=\"note\">The list also shows what each replica's stream carried, but for its pings, "
    "and "
    "what the nodes held when they were dumped. Long values are shortened, and the history has "
    "them whole.</p>\n";

void section_timeline(struct buffer *out, const struct rows *rows)
{
    buffer_printf(out, "%s%s", timeline, operations);
    if (rows->left_out > 0) {
        buffer_append_text(out, "<p id=\"left-out\"><mark>To stay quick, this page leaves out ");
        quantity_describe(out, UNIT_COUNT, (double)rows->left_out);
        buffer_append_text(out, " records from before ");
        describe_time(out, rows->whole_from);
        buffer_append_text(out,
                           ".</mark> The checks judged them all, and the history has them. The "
                           "keys of the findings above had the first claim to room.</p>\n");
    }
    buffer_append_text(out, "</section>\n");
}
