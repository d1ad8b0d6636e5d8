#include "harness/explore/subject.h"

#include "base/words.h"
#include "harness/cluster/process/programs.h"
#include "harness/cluster/sim/plant.h"
#include "host/files.h"

enum venue subject_venue(const struct subject *subject)
{
    if (subject->is_real_time) {
        return VENUE_REAL_TIME;
    }
    return subject->server == NULL && subject->peer.program == NULL ? VENUE_SIMULATOR
                                                                    : VENUE_VIRTUAL_TIME;
}

void subject_fit_plan(const struct subject *subject, struct scenario *plan)
{
    if (subject->server != NULL) {
        server_fit_scenario(programs_find_server(subject->server, &(struct error){0}), plan);
    }
    if (subject->peer.program != NULL) {
        peer_share_plan(&subject->peer, plan);
    }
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
    if (subject_venue(subject) == VENUE_SIMULATOR) {
        buffer_append_text(out, "in the simulator");
        buffer_append_text(out, subject->is_black_box ? ", as a black box" : "");
    } else {
        buffer_append_text(out, "on ");
        append_printable(out, slice_of(subject->server != NULL ? subject->server : "lapse-server"));
        if (subject->peer.program != NULL) {
            buffer_append_text(out, " beside ");
            append_printable(out, slice_of(subject->peer.program));
        }
        buffer_append_text(out, subject->is_real_time ? ", in real time" : ", on virtual time");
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
