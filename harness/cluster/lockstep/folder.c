/* The real folder that a guest reads. The simulated disk is what counts, and this is its copy. */
#include <fts.h>
#include <sys/stat.h>

#include "harness/cluster/lockstep/guest.h"
#include "harness/cluster/sim/drive.h"
#include "host/files.h"

bool folder_restore(struct guest *guest, struct error *error)
{
    folder_remove(guest->real_folder);
    /* Names are in byte order, so a folder comes before what it holds. */
    ARRAY_EACH(name, &guest->machine->drive->volume.current) {
        if (!slice_starts_with(slice_of(name->path), guest->disk_folder)) {
            continue;
        }
        char *path =
            text_format("%s%s", guest->real_folder, name->path + strlen(guest->disk_folder));
        bool ok = name->inode->is_directory
                      ? folder_make(path, error)
                      : file_save(path, buffer_slice(&name->inode->current), error);
        free(path);
        if (!ok) {
            return false;
        }
    }
    return true;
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
