#include "harness/report/frame.h"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include "base/version.h"
#include "harness/report/assets.h"
#include "harness/report/markup.h"

/* The page may run its own script and no other, and may load nothing. */
static void write_policy(struct buffer *out)
{
    unsigned char digest[SHA256_DIGEST_LENGTH];
    unsigned char base64[2 * SHA256_DIGEST_LENGTH];
    SHA256((const unsigned char *)report_script, strlen(report_script), digest);
    EVP_EncodeBlock(base64, digest, sizeof digest);
    buffer_printf(out,
                  "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                  "style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n",
                  base64);
}

void frame_open(struct buffer *out, const char *name, const struct outcome *outcome,
                const char *index_folder)
{
    buffer_append_text(out,
                       "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                       "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n");
    write_policy(out);
    buffer_printf(out, "<title>%s: ", outcome->title);
    markup_text(out, name);
    buffer_printf(out, "</title>\n<style>\n%s</style>\n</head><body><main>\n", report_style);
    if (index_folder != NULL) {
        buffer_append_text(out, "<nav>");
        frame_open_link(out, index_folder);
        buffer_append_text(out, "↑ All runs</a></nav>\n");
    }
    buffer_printf(out, "<header class=\"%s\"><h1><b>%s</b> ", outcome->tone, outcome->title);
    markup_text(out, name);
    buffer_append_text(out, "</h1>\n");
}

void frame_close(struct buffer *out)
{
    buffer_append_text(
        out, "<footer>Written by Lapse " LAPSE_VERSION ". An <b>anomaly</b> is a surprise that a "
             "named fault explains, and fails a run only if it is forbidden. A <b>violation</b> is "
             "one that nothing explains.</footer>\n</main></body></html>\n");
}

void frame_open_table(struct buffer *out, const char *id, const char *title)
{
    if (id != NULL) {
        buffer_printf(out, "<section id=\"%s\">", id);
    } else {
        buffer_append_text(out, "<section>");
    }
    markup_element(out, "h2", title);
    buffer_append_text(out, "<table>\n");
}

void frame_close_table(struct buffer *out)
{
    buffer_append_text(out, "</table></section>\n");
}

void frame_open_cell(struct buffer *out, const char *class, const char *title)
{
    buffer_printf(out, "<td class=\"%s\" data-title=\"", class);
    markup_text(out, title);
    buffer_append_text(out, "\">");
}

/* Encoded so that no name can turn the path into a scheme, a query or another host. */
void frame_open_link(struct buffer *out, const char *folder)
{
    buffer_append_text(out, "<a href=\"./");
    for (const char *next = folder; *next != '\0'; next++) {
        char letter = ascii_lower(*next);
        bool is_plain = (letter >= 'a' && letter <= 'z') || strchr("0123456789-_./", *next) != NULL;
        buffer_printf(out, is_plain ? "%c" : "%%%02X", (unsigned char)*next);
    }
    buffer_append_text(out, "/report.html\">");
}

void frame_pill(struct buffer *out, const struct outcome *outcome)
{
    buffer_printf(out, "<span class=\"pill %s\">%s</span> ", outcome->tone, outcome->title);
}
