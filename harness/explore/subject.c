#include "harness/explore/subject.h"

#include "base/words.h"
#include "harness/cluster/sim/plant.h"
#include "host/files.h"

enum venue subject_venue(const struct subject *subject)
{
    if (subject->is_real_time) {
        return VENUE_REAL_TIME;
    }
    return subject->server == NULL ? VENUE_SIMULATOR : VENUE_VIRTUAL_TIME;
}

struct launch subject_launch(const struct subject *subject)
{
    return (struct launch){
        .is_simulated = !subject->is_real_time,
        .plant = subject->plant,
        .skips_audit = subject->is_black_box,
        .options.server = subject->server,
        .logs_programs = true,
    };
}

void subject_describe(struct buffer *out, const struct subject *subject)
{
    if (subject->server != NULL || subject->is_real_time) {
        buffer_append_text(out, "on ");
        append_printable(out, slice_of(subject->server != NULL ? subject->server : "lapse-server"));
        buffer_append_text(out, subject->is_real_time ? ", in real time" : ", on virtual time");
        return;
    }
    buffer_append_text(out, "in the simulator");
    if (subject->is_black_box) {
        buffer_append_text(out, ", as a black box");
    }
    if (subject->plant != NULL) {
        buffer_printf(out, ", with %s planted", subject->plant->name);
    }
}

void subject_append_replay(struct buffer *out, const struct subject *subject, const char *path)
{
    buffer_append_text(out, "lapse run ");
    append_shell_word(out, path);
    if (!subject->is_real_time) {
        buffer_append_text(out, " --sim");
    }
    if (subject->server != NULL) {
        buffer_append_text(out, " --server ");
        append_shell_word(out, subject->server);
    }
    if (subject->plant != NULL) {
        buffer_printf(out, " --plant %s", subject->plant->name);
    }
}
