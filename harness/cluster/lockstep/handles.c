/* The table of a guest's sockets, listeners and files. */
#include "harness/cluster/lockstep/guest.h"

struct backing *backing_new(struct guest *guest)
{
    size_t index = 1;
    while (index < guest->backings.count && guest->backings.items[index] != NULL) {
        index++;
    }
    if (index == SHARED_MAX_HANDLES) {
        guest_refuse(guest, "has too many connections and files open");
        return NULL;
    }
    while (guest->backings.count <= index) {
        ARRAY_PUSH(&guest->backings, NULL);
    }
    struct backing *backing = guest->backings.items[index] = NEW(struct backing);
    *backing = (struct backing){.guest = guest, .index = (int)index};
    guest->shared->handles[index] = (struct shared_handle){0};
    return backing;
}

struct backing *backing_at(const struct guest *guest, int index)
{
    return (size_t)index < guest->backings.count ? guest->backings.items[index] : NULL;
}

static void backing_free(struct backing *backing)
{
    socket_close(backing->socket);
    file_close(backing->file);
    if (backing->listener != NULL) {
        listener_close(backing->listener);
    }
    backing->guest->backings.items[backing->index] = NULL;
    free(backing);
}

static void turn_callers_away(struct shared *shared, int listener)
{
    for (int caller = shared->handles[listener].next_caller; caller != 0;
         caller = shared->handles[caller].next_caller) {
        shared->handles[caller].holders = 0;
        shared_note_change(shared, caller);
    }
}

static void settle(struct backing *backing)
{
    struct shared *shared = backing->guest->shared;
    bool is_held = shared->handles[backing->index].holders != 0;
    if (backing->listener != NULL && !is_held) {
        turn_callers_away(shared, backing->index);
    }
    if (backing->socket != NULL ? !connection_settle(backing) : !is_held) {
        backing_free(backing);
    }
}

void handles_settle(struct guest *guest)
{
    struct shared *shared = guest->shared;
    while (shared->change_count > 0) {
        struct backing *backing = backing_at(guest, shared->changes[--shared->change_count]);
        if (backing != NULL) {
            shared->handles[backing->index].has_changed = false;
            settle(backing);
        }
    }
}

void handles_free(struct guest *guest)
{
    ARRAY_EACH(backing, &guest->backings) {
        if (*backing != NULL) {
            backing_free(*backing);
        }
    }
    ARRAY_FREE(&guest->backings);
}
