/* The real folder that a guest reads. The simulated disk is what counts, and this is its copy. */
#include <errno.h>
#include <fts.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/cluster/lockstep/guest.h"
#include "harness/cluster/sim/drive.h"
#include "host/files.h"

static bool is_in_folder(const struct guest *guest, const char *path)
{
    return slice_starts_with(slice_of(path), guest->disk_folder);
}

static char *real_path_of(const struct guest *guest, const char *path)
{
    return text_format("%s%s", guest->real_folder, path + strlen(guest->disk_folder));
}

/* A power loss can undo the first of two renames, which leaves one file with two names. */
static bool restore_file(const struct guest *guest, size_t index, const char *path,
                         struct error *error)
{
    const struct volume *volume = &guest->machine->drive->volume;
    const struct inode *inode = volume->current.items[index].inode;
    for (size_t i = 0; i < index; i++) {
        if (volume->current.items[i].inode == inode) {
            char *first = real_path_of(guest, volume->current.items[i].path);
            bool ok =
                link(first, path) == 0 || error_set_system(error, errno, "cannot make %s", path);
            free(first);
            return ok;
        }
    }
    return file_save(path, buffer_slice(&inode->current), error);
}

bool folder_restore(struct guest *guest, struct error *error)
{
    const struct volume *volume = &guest->machine->drive->volume;
    folder_remove(guest->real_folder);
    bool ok = true;
    /* Names are in byte order, so a folder comes before what it holds. */
    for (size_t i = 0; ok && i < volume->current.count; i++) {
        if (is_in_folder(guest, volume->current.items[i].path)) {
            char *path = real_path_of(guest, volume->current.items[i].path);
            ok = volume->current.items[i].inode->is_directory ? folder_make(path, error)
                                                              : restore_file(guest, i, path, error);
            free(path);
        }
    }
    return ok;
}

static bool is_on_disk(const struct guest *guest, const FTSENT *file)
{
    char *path =
        text_format("%s%s", guest->disk_folder, file->fts_path + strlen(guest->real_folder));
    struct slice contents;
    bool is_there = sim_get_file(guest->machine, path, &contents) &&
                    contents.length == (size_t)file->fts_statp->st_size;
    free(path);
    return is_there;
}

void folder_compare(struct guest *guest)
{
    /* After a power loss or a crash in the middle of a call, they differ by design. */
    if (guest->is_changing_disk || guest->machine->unpowered) {
        return;
    }
    FTS *walk = fts_open((char *[]){guest->real_folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (walk == NULL) {
        return;
    }
    for (const FTSENT *file; (file = fts_read(walk)) != NULL;) {
        if (file->fts_info == FTS_F && !is_on_disk(guest, file)) {
            char *what = text_format("wrote %s with calls that the simulated disk does not see",
                                     file->fts_name);
            guest_refuse(guest, what);
            free(what);
        }
    }
    fts_close(walk);
}
