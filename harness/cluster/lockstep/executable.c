/* What can be told of a program without running it. */
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include "harness/cluster/lockstep/guest.h"

static bool names_a_loader(int file, const ElfW(Ehdr) * header)
{
    ElfW(Phdr) segment = {0};
    for (size_t i = 0; i < header->e_phnum && segment.p_type != PT_INTERP; i++) {
        off_t place = (off_t)(header->e_phoff + i * header->e_phentsize);
        if (pread(file, &segment, sizeof segment, place) != sizeof segment) {
            return false;
        }
    }
    return segment.p_type == PT_INTERP;
}

static int open_on_path(const char *program)
{
    if (strchr(program, '/') != NULL) {
        return open(program, O_RDONLY | O_CLOEXEC);
    }
    const char *folders = getenv("PATH");
    int file = -1;
    for (struct slice rest = slice_of(folders != NULL ? folders : "");
         file < 0 && rest.length > 0;) {
        struct slice folder = slice_take_until(&rest, ':');
        char *path = text_format("%.*s/%s", SLICE_ARGS(folder), program);
        file = access(path, X_OK) == 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
        free(path);
    }
    return file;
}

enum executable_kind executable_kind_of(const char *program)
{
    ElfW(Ehdr) header;
    int file = open_on_path(program);
    if (file < 0) {
        return EXECUTABLE_SCRIPT;
    }
    enum executable_kind kind = EXECUTABLE_SCRIPT;
    if (read(file, &header, sizeof header) == sizeof header &&
        memcmp(header.e_ident, ELFMAG, SELFMAG) == 0) {
        kind = names_a_loader(file, &header) ? EXECUTABLE_DYNAMIC : EXECUTABLE_STATIC;
    }
    close(file);
    return kind;
}
