/* The calls that take a path, on a simulated disk. */
#include <errno.h>

#include "harness/cluster/sim/drive.h"

/* What a path leads to. */
struct place {
    struct volume *volume;
    char *path;
    struct inode *inode; /* NULL if nothing is there */
    int obstacle;        /* an errno value: why the call cannot get that far */
};

static int obstacle_on_the_way(const struct volume *volume, const char *path)
{
    for (const char *slash = strchr(path, '/'); slash != NULL; slash = strchr(slash + 1, '/')) {
        struct inode *inode = volume_find(volume, (struct slice){path, (size_t)(slash - path)});
        if (inode == NULL || !inode->is_directory) {
            return inode == NULL ? ENOENT : ENOTDIR;
        }
    }
    return 0;
}

/* Free its `path` afterwards. */
static struct place reach(struct host *host, const char *path, int (*begin)(struct sim_process *))
{
    struct sim_process *process = process_of(host);
    struct place place = {.volume = &process->machine->drive->volume, .path = volume_path(path)};
    place.obstacle = begin(process);
    if (place.obstacle == 0) {
        place.obstacle = path[0] == '\0' ? ENOENT : obstacle_on_the_way(place.volume, place.path);
    }
    if (place.obstacle == 0) {
        place.inode = volume_find(place.volume, slice_of(place.path));
    }
    return place;
}

static int need_anything(const struct place *place)
{
    return place->obstacle != 0 ? place->obstacle : place->inode == NULL ? ENOENT : 0;
}

static int need_directory(const struct place *place)
{
    return place->inode == NULL ? need_anything(place) : place->inode->is_directory ? 0 : ENOTDIR;
}

static int need_no_directory(const struct place *place)
{
    return place->inode != NULL && place->inode->is_directory ? EISDIR : place->obstacle;
}

static struct file *open_file(struct host *host, const char *path, enum file_mode mode,
                              struct error *error)
{
    bool may_create = mode == FILE_CREATE || mode == FILE_APPEND;
    struct place place = reach(host, path, may_create ? drive_begin_change : drive_begin_read);
    int code = may_create ? need_no_directory(&place) : need_anything(&place);
    struct file *file = NULL;
    if (drive_result(code, "open", path, error)) {
        if (place.inode == NULL) {
            place.inode = volume_create(place.volume, place.path, false);
        } else if (mode == FILE_CREATE) {
            inode_resize(place.inode, 0);
        }
        file = sim_file_new(process_of(host), place.inode, path, mode);
    }
    free(place.path);
    return file;
}

/* Its files have no permissions. */
static struct file *create_like(struct host *host, const char *path, const char *model,
                                struct error *error)
{
    (void)model;
    return disk_open(host, path, FILE_CREATE, error);
}

/* A machine runs one process, which has nobody to compete with. */
static struct file *claim(struct host *host, const char *directory, const char *name,
                          struct error *error)
{
    (void)name;
    return open_file(host, directory, FILE_READ, error);
}

static bool probe(struct host *host, const char *path, enum path_kind *kind, struct error *error)
{
    struct place place = reach(host, path, drive_begin_read);
    free(place.path);
    *kind = PATH_MISSING;
    if (place.inode != NULL) {
        *kind = place.inode->is_directory ? PATH_DIRECTORY : PATH_FILE;
    }
    return place.obstacle == ENOENT || drive_result(place.obstacle, "examine", path, error);
}

/* Only files can be renamed. */
static bool rename_file(struct host *host, const char *from, const char *to, struct error *error)
{
    struct place source = reach(host, from, drive_begin_change);
    struct place target = reach(host, to, drive_begin_read);
    int code = source.inode == NULL ? need_anything(&source) : need_no_directory(&source);
    code = code != 0 ? code : need_no_directory(&target);
    if (code == 0) {
        volume_rename(source.volume, source.path, target.path);
    }
    free(source.path);
    free(target.path);
    return code == 0 || error_set_system(error, code, "cannot rename %s to %s", from, to);
}

static bool remove_file(struct host *host, const char *path, struct error *error)
{
    struct place place = reach(host, path, drive_begin_change);
    int code = need_no_directory(&place);
    if (code == 0 && place.inode != NULL) {
        volume_remove(place.volume, place.path);
    }
    free(place.path);
    return code == ENOENT || drive_result(code, "remove", path, error);
}

static bool make_directory(struct host *host, const char *path, struct error *error)
{
    struct place place = reach(host, path, drive_begin_change);
    int code = place.inode != NULL && !place.inode->is_directory ? EEXIST : place.obstacle;
    if (code == 0 && place.inode == NULL) {
        volume_create(place.volume, place.path, true);
    }
    free(place.path);
    return drive_result(code, "create the directory", path, error);
}

static bool sync_directory(struct host *host, const char *path, struct error *error)
{
    struct place place = reach(host, path, drive_begin_change);
    int code = need_directory(&place);
    code = code != 0 ? code : drive_flush(process_of(host));
    if (code == 0) {
        volume_sync_directory(place.volume, slice_of(place.path));
    }
    free(place.path);
    return drive_result(code, "sync the directory", path, error);
}

/* The names are copied first, because the visitor may change the volume. */
static void visit_children(const struct place *place, directory_visitor *visit, void *context)
{
    struct slice directory = slice_of(place->path);
    ARRAY(char *) children = {0};
    ARRAY_EACH(name, &place->volume->current) {
        if (name->path[0] != '\0' && slice_equal(path_parent(name->path), directory)) {
            ARRAY_PUSH(&children, text_copy(name->path + directory.length + 1));
        }
    }
    ARRAY_EACH(child, &children) {
        visit(context, *child);
        free(*child);
    }
    ARRAY_FREE(&children);
}

static bool list_directory(struct host *host, const char *path, directory_visitor *visit,
                           void *context, struct error *error)
{
    struct place place = reach(host, path, drive_begin_read);
    int code = need_directory(&place);
    if (code == 0) {
        visit_children(&place, visit, context);
    }
    free(place.path);
    return drive_result(code, "list", path, error);
}

const struct disk_ops sim_disk_ops = {
    .open = open_file,
    .create_like = create_like,
    .claim = claim,
    .probe = probe,
    .rename = rename_file,
    .remove = remove_file,
    .make_directory = make_directory,
    .sync_directory = sync_directory,
    .list = list_directory,
};
