/* What only the system host does. Its contract is tested beside base/. */
#include "host/system_host.h"

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/support/host_rig.h"

static void stop_with_three(void *host)
{
    host_stop(host, 3);
}

SYSTEM_HOST_TEST(sigterm_reaches_the_program)
{
    rig->host->on_terminate = stop_with_three;
    rig->host->program = rig->host;
    raise(SIGTERM);
    cr_assert_eq(system_host_run(rig->host), 3);
}

SYSTEM_HOST_TEST(sigint_stops_a_program_that_does_not_handle_it)
{
    raise(SIGINT);
    cr_assert_eq(system_host_run(rig->host), 128 + SIGINT);
}

SYSTEM_HOST_TEST(the_log_goes_on_in_its_file_when_another_cannot_be_opened)
{
    cr_assert(system_host_log_to(rig->host, "log", &rig->error));
    rig->host->ops->log(rig->host, SLICE("one\n"));
    cr_assert_not(system_host_log_to(rig->host, "missing/log", &rig->error));
    cr_assert_not_null(strstr(rig->error.message, "missing/log"));
    rig->host->ops->log(rig->host, SLICE("two\n"));
    struct buffer log = {0};
    cr_assert(disk_read_file(rig->host, "log", KIB, &log, &rig->error));
    cr_assert_str_eq(buffer_text(&log), "one\ntwo\n");
    buffer_free(&log);
}

SYSTEM_HOST_TEST(an_adopted_pipe_is_a_socket_and_raises_no_sigpipe)
{
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    struct socket *writer = system_host_adopt(rig->host, ends[1]);
    struct speaker speaker;
    speaker_open(&speaker, system_host_adopt(rig->host, ends[0]));
    cr_assert_eq(socket_write(writer, SLICE("x"), &rig->error).count, 1);
    while (speaker.received.length == 0) {
        host_rig_turn(rig);
    }
    cr_assert_str_empty(socket_peer(writer).host);
    speaker_close(&speaker);
    cr_assert_eq(socket_write(writer, SLICE("x"), &rig->error).status, IO_FAILED);
    cr_assert_eq(rig->error.system_code, EPIPE);
    socket_close(writer);
}

SYSTEM_HOST_TEST(running_out_of_descriptors_is_reported_once_and_retried_slowly)
{
    struct acceptor acceptor;
    acceptor_open(&acceptor, rig->host, 0, false);
    struct socket *caller = host_rig_connect(rig, "127.0.0.1", acceptor.listener->port);
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, limit.rlim_max});
    struct mono_time start = host_now(rig->host);
    while (acceptor.failures == 0) {
        host_rig_turn(rig);
    }
    /* A listener that spun would get through these at once. */
    for (int turn = 0; turn < 4; turn++) {
        host_rig_turn(rig);
    }
    setrlimit(RLIMIT_NOFILE, &limit);
    cr_assert_eq(acceptor.failures, 1);
    cr_assert_geq(mono_elapsed(start, host_now(rig->host)), 100 * MILLISECOND);
    cr_assert_eq(acceptor.error.system_code, EMFILE);
    while (acceptor.accepted == NULL) {
        host_rig_turn(rig);
    }
    socket_close(acceptor.accepted);
    socket_close(caller);
    listener_close(acceptor.listener);
}

static bool die(void *context, struct sink *sink, struct error *error)
{
    (void)context;
    (void)sink;
    (void)error;
    return raise(SIGKILL) == 0;
}

static void keep_error(void *kept, const struct error *error)
{
    *(struct error *)kept = *error;
}

SYSTEM_HOST_TEST(a_killed_snapshot_process_is_a_failure)
{
    struct error error = {0};
    struct snapshot_request request = {.write = die, .done = keep_error, .context = &error};
    struct socket *stream = host_start_snapshot(rig->host, &request, &rig->error)->stream;
    while (error.message[0] == '\0') {
        host_rig_turn(rig);
    }
    cr_assert_str_eq(error.message, "the snapshot process was killed by signal 9 (Killed)");
    socket_close(stream);
}

SYSTEM_HOST_TEST(usage_includes_resident_memory)
{
    cr_assert_gt(host_usage(rig->host).resident_bytes, MIB);
    cr_assert_eq(host_usage(rig->host).process_id, getpid());
}
