#include "harness/cluster/process/cluster.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "harness/cluster/process/child.h"
#include "harness/cluster/process/clock_page.h"
#include "harness/cluster/process/conf.h"
#include "harness/cluster/process/programs.h"
#include "host/certificates.h"
#include "host/cleanup.h"
#include "host/files.h"
#include "host/system_host.h"

enum {
    LOG_TAIL_BYTES = 4096,
    REMOVAL_ATTEMPTS = 100,
    REMOVAL_PAUSE_US = 20000,
};

/* A descriptor of 0 means none. */
struct member {
    struct process_cluster *cluster;
    size_t index;
    char *program;
    char *folder;
    uint16_t port;
    int reservation; /* a bound socket, which keeps the port from being given to others */
    int log;
    int clock_file;
    struct clock_page *clock;
    struct child *child;
    bool has_started;
};

struct process_cluster {
    struct cluster cluster;
    const struct scenario *scenario;
    struct process_options options;
    char *folder;
    struct cleanup *removal;
    int clock_library;
    int64_t date_offset_us; /* of true time from the machine's */
    size_t count;
    struct member members[SCENARIO_MAX_NODES];
};

static struct member *member_of(struct cluster *cluster, size_t node)
{
    return &CONTAINER_OF(cluster, struct process_cluster, cluster)->members[node];
}

static bool is_sentinel(const struct member *member)
{
    return member->index >= member->cluster->scenario->nodes.count;
}

static void append_file_directive(struct buffer *out, const char *name, const char *folder,
                                  const char *file)
{
    char *path = text_format("%s/%s", folder, file);
    conf_append(out, name, path);
    free(path);
}

static bool write_conf(const struct member *member, struct settings config, const char *path,
                       struct error *error)
{
    const char *folder = member->cluster->folder;
    struct buffer text = {0};
    for (size_t i = 0; i < config.count; i++) {
        conf_append(&text, config.items[i].name, config.items[i].value);
    }
    conf_append(&text, "bind", "127.0.0.1");
    conf_append(&text, "dir", member->folder);
    if (member->cluster->options.uses_tls) {
        buffer_append_text(&text, "port 0\ntls-replication yes\ntls-auth-clients optional\n");
        append_file_directive(&text, "tls-cert-file", folder, CERTIFICATES_CERT_FILE);
        append_file_directive(&text, "tls-key-file", folder, CERTIFICATES_KEY_FILE);
        append_file_directive(&text, "tls-ca-cert-file", folder, CERTIFICATES_CA_FILE);
    }
    buffer_printf(&text, "%sport %u\n", member->cluster->options.uses_tls ? "tls-" : "",
                  member->port);
    bool ok = file_save(path, buffer_slice(&text), error);
    buffer_free(&text);
    return ok;
}

static bool install_dump(const struct member *member, const char *source, struct error *error)
{
    char *target = text_format("%s/dump.rdb", member->folder);
    int from = open(source, O_RDONLY | O_CLOEXEC);
    int to = from < 0 ? -1 : open(target, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    ssize_t copied = to < 0 ? -1 : 1;
    while (copied > 0) {
        copied = sendfile(to, from, NULL, GIB);
    }
    bool ok = copied == 0 || error_set_system(error, errno, "cannot copy %s", source);
    close(from);
    close(to);
    free(target);
    return ok;
}

static void on_exit_of(void *context, int status)
{
    struct member *member = context;
    struct cluster *cluster = &member->cluster->cluster;
    child_free(member->child);
    member->child = NULL;
    char *how = child_describe_exit(status);
    if (cluster->on_exit != NULL) {
        cluster->on_exit(cluster->context, member->index, how);
    }
    free(how);
}

static bool start(struct cluster *cluster, size_t node, struct settings config, struct error *error)
{
    struct member *member = member_of(cluster, node);
    const char *dump =
        is_sentinel(member) ? NULL : member->cluster->scenario->nodes.items[node].rdb;
    char *conf = text_format("%s/redis.conf", member->folder);
    /* LD_PRELOAD cannot name a path that has a space or a colon, so the library goes by descriptor.
     */
    struct child_request request = {
        .program = member->program,
        .arguments = (const char *const[]){is_sentinel(member) ? "redis-sentinel" : member->program,
                                           conf, NULL},
        .environment =
            (const char *const[]){"LD_PRELOAD=/proc/self/fd/3", CLOCK_PAGE_VARIABLE "=4", NULL},
        .output = member->log,
        .extra_descriptors = {member->cluster->clock_library, member->clock_file},
        .on_exit = on_exit_of,
        .context = member,
    };
    if ((member->has_started || dump == NULL || install_dump(member, dump, error)) &&
        write_conf(member, config, conf, error)) {
        member->child = child_start(cluster->host, &request, error);
    }
    member->has_started = true;
    free(conf);
    return member->child != NULL;
}

static void signal_node(struct cluster *cluster, size_t node, enum node_signal signal)
{
    static const int numbers[] = {[NODE_KILL] = SIGKILL,
                                  [NODE_STOP] = SIGTERM,
                                  [NODE_PAUSE] = SIGSTOP,
                                  [NODE_RESUME] = SIGCONT};
    const struct member *member = member_of(cluster, node);
    if (member->child != NULL) {
        child_signal(member->child, numbers[signal]);
    }
}

static void set_clock(struct cluster *cluster, size_t node, struct clock_skew skew)
{
    struct clock_page *page = member_of(cluster, node)->clock;
    struct clock_setting *spare = &page->settings[(page->generation + 1) % 2];
    int64_t date_offset_us = member_of(cluster, node)->cluster->date_offset_us;
    spare->since_us = host_wall_micros(cluster->host) - date_offset_us;
    spare->offset_us = skew.offset_us + date_offset_us;
    spare->drift_ppm = skew.drift_ppm;
    page->generation++;
}

static struct address address_of_node(struct cluster *cluster, size_t node)
{
    return (struct address){"127.0.0.1", member_of(cluster, node)->port};
}

static void log_tail(struct cluster *cluster, size_t node, struct buffer *out)
{
    char text[LOG_TAIL_BYTES];
    int log = member_of(cluster, node)->log;
    off_t size = lseek(log, 0, SEEK_END);
    ssize_t length = pread(log, text, sizeof text, MAX(size - (off_t)sizeof text, 0));
    buffer_append(out,
                  slice_last_lines((struct slice){text, (size_t)MAX(length, 0)}, LOG_TAIL_LINES));
}

static const struct cluster_ops process_cluster_ops = {
    .start = start,
    .signal = signal_node,
    .set_clock = set_clock,
    .address = address_of_node,
    .log_tail = log_tail,
};

/* A server that also sets SO_REUSEADDR can listen on a port that is bound and not listening. */
static bool reserve_port(struct member *member, size_t port, struct error *error)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)port),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int descriptor = member->reservation = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0 ||
        setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(descriptor, (struct sockaddr *)&address, size) != 0 ||
        getsockname(descriptor, (struct sockaddr *)&address, &size) != 0) {
        return error_set_system(error, errno, "cannot use port %zu", port);
    }
    member->port = ntohs(address.sin_port);
    return true;
}

static bool open_clock(struct member *member, struct error *error)
{
    int file = member->clock_file = memfd_create("clock", MFD_CLOEXEC);
    void *page =
        file < 0 || ftruncate(file, sizeof *member->clock) != 0
            ? MAP_FAILED
            : mmap(NULL, sizeof *member->clock, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    member->clock = page == MAP_FAILED ? NULL : page;
    if (member->clock == NULL) {
        return error_set_system(error, errno, "cannot share a clock");
    }
    set_clock(&member->cluster->cluster, member->index, (struct clock_skew){0});
    return true;
}

static bool open_log(struct member *member, const char *name, struct error *error)
{
    const char *folder = member->cluster->options.log_folder;
    char *path = text_format("%s/%s.log", folder != NULL ? folder : member->cluster->folder, name);
    member->log = open(path, O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    bool ok = member->log >= 0 || error_set_system(error, errno, "cannot create %s", path);
    free(path);
    return ok;
}

static bool add_member(struct process_cluster *self, struct error *error)
{
    size_t index = self->count++;
    struct member *member = &self->members[index];
    const char *name = scenario_member_name(self->scenario, index);
    *member = (struct member){
        .cluster = self, .index = index, .folder = text_format("%s/%s", self->folder, name)};
    const char *server = self->options.server;
    if (is_sentinel(member)) {
        member->program = programs_find_sentinel(server, &self->cluster.servers[index], error);
    } else {
        const char *own = self->scenario->nodes.items[index].server;
        member->program =
            programs_find_server(own != NULL ? own : server, &self->cluster.servers[index], error);
    }
    size_t first_port = self->options.first_port;
    return member->program != NULL && folder_make(member->folder, error) &&
           reserve_port(member, first_port == 0 ? 0 : first_port + index, error) &&
           open_clock(member, error) && open_log(member, name, error);
}

static bool set_up_tls(struct process_cluster *self, struct error *error)
{
    char *authority = text_format("%s/" CERTIFICATES_CA_FILE, self->folder);
    char *certificate = text_format("%s/" CERTIFICATES_CERT_FILE, self->folder);
    char *key = text_format("%s/" CERTIFICATES_KEY_FILE, self->folder);
    struct tls_settings settings = {
        .cert_file = certificate, .key_file = key, .ca_cert_file = authority};
    bool ok = certificates_make(self->folder, error) &&
              host_configure_tls(self->cluster.host, &settings, error);
    free(authority);
    free(certificate);
    free(key);
    return ok;
}

static bool open_clock_library(struct process_cluster *self, struct error *error)
{
    char *path = programs_companion(CLOCK_LIBRARY_NAME, error);
    bool ok = path != NULL && ((self->clock_library = open(path, O_RDONLY | O_CLOEXEC)) >= 0 ||
                               error_set_system(error, errno, "cannot open %s", path));
    free(path);
    return ok;
}

/* If the harness was killed, its nodes may write for a moment longer. */
static void remove_files(void *folder)
{
    for (int attempt = 0; attempt < REMOVAL_ATTEMPTS && !folder_remove(folder); attempt++) {
        usleep(REMOVAL_PAUSE_US);
    }
}

struct cluster *process_cluster_new(struct host *host, const struct scenario *scenario,
                                    const struct process_options *options, struct error *error)
{
    struct process_cluster *self = NEW(struct process_cluster);
    self->cluster =
        (struct cluster){.ops = &process_cluster_ops, .host = host, .uses_tls = options->uses_tls};
    self->scenario = scenario;
    self->options = *options;
    if (scenario->date_us.given) {
        self->date_offset_us = system_host_set_date(host, scenario->date_us.value);
    }
    self->folder = folder_make_temporary("lapse-nodes", error);
    bool ok = self->folder != NULL &&
              (self->removal = cleanup_new(remove_files, self->folder, -1, error)) != NULL &&
              open_clock_library(self, error) && (!options->uses_tls || set_up_tls(self, error));
    while (ok && self->count < scenario->nodes.count + (size_t)scenario->sentinels) {
        ok = add_member(self, error);
    }
    if (!ok) {
        process_cluster_free(&self->cluster);
        return NULL;
    }
    return &self->cluster;
}

static void close_if_open(int descriptor)
{
    if (descriptor > 0) {
        close(descriptor);
    }
}

void process_cluster_free(struct cluster *cluster)
{
    if (cluster == NULL) {
        return;
    }
    struct process_cluster *self = CONTAINER_OF(cluster, struct process_cluster, cluster);
    for (struct member *member = self->members; member < self->members + self->count; member++) {
        child_free(member->child);
        close_if_open(member->reservation);
        close_if_open(member->log);
        close_if_open(member->clock_file);
        if (member->clock != NULL) {
            munmap(member->clock, sizeof *member->clock);
        }
        free(member->program);
        free(member->folder);
    }
    close_if_open(self->clock_library);
    cleanup_finish(self->removal);
    free(self->folder);
    free(self);
}

const char *process_cluster_folder(const struct cluster *cluster)
{
    return CONTAINER_OF(cluster, const struct process_cluster, cluster)->folder;
}
