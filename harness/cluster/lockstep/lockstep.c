/* Starting and ending guests. */
#include <errno.h>
#include <fcntl.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <unistd.h>

#include "harness/cluster/lockstep/guest.h"
#include "harness/cluster/process/programs.h"
#include "host/cleanup.h"
#include "host/files.h"

enum {
    LOG_READ_SIZE = 64 * 1024
};

/* Only one process runs at a time, and a turn is quickest to pass on one processor. The servers
 * inherit it. */
static void stay_on_processor(struct lockstep *self)
{
    cpu_set_t only = {0};
    CPU_SET((size_t)sched_getcpu(), &only);
    sched_getaffinity(0, sizeof self->processors, &self->processors);
    sched_setaffinity(0, sizeof only, &only);
}

struct lockstep *lockstep_new(struct error *error)
{
    struct lockstep *self = NEW(struct lockstep);
    stay_on_processor(self);
    bool ok = (self->library = programs_open_companion(LOCKSTEP_LIBRARY_NAME, error)) >= 0 &&
              (self->folder = folder_make_temporary("lapse-nodes", error)) != NULL &&
              (self->removal = cleanup_of_folder(self->folder, error)) != NULL;
    if (!ok) {
        lockstep_free(self);
        return NULL;
    }
    return self;
}

static void close_if_open(int descriptor)
{
    if (descriptor > 0) {
        close(descriptor);
    }
}

void lockstep_free(struct lockstep *lockstep)
{
    if (lockstep != NULL) {
        sched_setaffinity(0, sizeof lockstep->processors, &lockstep->processors);
        close_if_open(lockstep->library);
        cleanup_finish(lockstep->removal);
        free(lockstep->folder);
        free(lockstep->obstacle);
        free(lockstep);
    }
}

const char *lockstep_obstacle(const struct lockstep *lockstep)
{
    return lockstep->obstacle;
}

void guest_refuse(struct guest *guest, const char *what)
{
    if (guest->lockstep->obstacle == NULL) {
        guest->lockstep->obstacle =
            text_format("%s cannot run on virtual time: it %s", guest->program, what);
    }
}

static bool map_memory(struct guest *guest, int memory)
{
    void *mapped =
        ftruncate(memory, sizeof *guest->shared) != 0
            ? MAP_FAILED
            : mmap(NULL, sizeof *guest->shared, PROT_READ | PROT_WRITE, MAP_SHARED, memory, 0);
    if (mapped == MAP_FAILED) {
        return false;
    }
    madvise(mapped, sizeof *guest->shared, MADV_DONTDUMP);
    guest->shared = mapped;
    return true;
}

/* Some tables in a server are ordered by address, so its addresses must not be random. */
static struct child *spawn_at_fixed_addresses(const struct child_request *request,
                                              struct error *error)
{
    unsigned long before = (unsigned long)personality(UINT32_MAX);
    personality(before | ADDR_NO_RANDOMIZE);
    struct child *child = child_spawn(request, error);
    personality(before);
    return child;
}

static bool spawn(struct guest *guest, const char *const *arguments, struct error *error)
{
    int memory = memfd_create("lockstep", MFD_CLOEXEC);
    int folder = open(guest->real_folder, O_PATH | O_CLOEXEC);
    guest->bell = eventfd(0, EFD_CLOEXEC);
    guest->log = memfd_create("log", MFD_CLOEXEC);
    if (memory < 0 || folder < 0 || guest->bell < 0 || guest->log < 0 ||
        !map_memory(guest, memory)) {
        error_format(error, errno, "cannot prepare to run %s", guest->program);
    } else {
        guest->child = spawn_at_fixed_addresses(
            &(struct child_request){
                .program = guest->program,
                .arguments = arguments,
                .environment = (const char *const[]){"LD_PRELOAD=/proc/self/fd/3", "TZ=UTC0", NULL},
                .output = guest->log,
                .extra_descriptors = {guest->lockstep->library, memory, guest->bell, folder},
            },
            error);
    }
    close_if_open(memory);
    close_if_open(folder);
    return guest->child != NULL;
}

struct guest *guest_start(struct lockstep *lockstep, const struct guest_request *request,
                          struct error *error)
{
    struct guest *guest = NEW(struct guest);
    *guest = (struct guest){
        .lockstep = lockstep,
        .machine = request->machine,
        .program = text_copy(request->program),
        .disk_folder = text_copy(request->folder),
        .real_folder = text_format("%s/%s", lockstep->folder, request->machine->name),
    };
    enum executable_kind kind = executable_kind_of(guest->program);
    if (kind == EXECUTABLE_STATIC) {
        guest_refuse(guest, "is linked statically, so no library can be preloaded into it");
        error_format(error, 0, "%s", lockstep->obstacle);
    } else if (folder_restore(guest, error) && spawn(guest, request->arguments, error) &&
               handover_prepare(guest, error)) {
        guest->shared->is_script = kind == EXECUTABLE_SCRIPT;
        guest->host = sim_boot(guest->machine);
        guest_begin_turns(guest);
        return guest;
    }
    guest_free(guest);
    return NULL;
}

void guest_collect_log(struct guest *guest)
{
    struct buffer *log = &guest->machine->log;
    for (ssize_t count; (count = pread(guest->log, buffer_reserve(log, LOG_READ_SIZE),
                                       LOG_READ_SIZE, guest->log_collected)) > 0;) {
        buffer_commit(log, (size_t)count);
        guest->log_collected += count;
    }
}

char *guest_describe_exit(const struct guest *guest)
{
    int child_crash = guest->shared->child_crash;
    char *how = guest->shared->has_hung
                    ? text_copy("hung in an endless loop and was aborted")
                    : child_describe_exit(child_crash != 0 ? child_crash : guest->status);
    char *whole = text_format("%s%s", child_crash != 0 ? "had a child that " : "", how);
    free(how);
    return whole;
}

void guest_free(struct guest *guest)
{
    if (guest == NULL) {
        return;
    }
    child_free(guest->child);
    if (guest->host != NULL) {
        guest_collect_log(guest);
        folder_compare(guest);
        handles_free(guest);
        timer_free(guest->alarm);
    }
    if (guest->shared != NULL) {
        munmap(guest->shared, sizeof *guest->shared);
    }
    for (size_t process = 0; process < SHARED_MAX_PROCESSES; process++) {
        close_if_open(guest->exits[process]);
    }
    close_if_open(guest->watcher);
    close_if_open(guest->bell);
    close_if_open(guest->log);
    free(guest->program);
    free(guest->disk_folder);
    free(guest->real_folder);
    free(guest);
}
