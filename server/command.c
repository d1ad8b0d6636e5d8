#include "server/command.h"

#include <ctype.h>

#include "base/alloc.h"
#include "base/contract.h"
#include "base/number.h"

enum {
    SLOT_COUNT = 1024,
    LONGEST_NAME = 48,
};

/* Folds letter case. It also folds some punctuation, which only costs a probe. */
static size_t hash_name(struct slice name)
{
    size_t hash = 0;
    for (size_t i = 0; i < name.length; i++) {
        hash = hash * 31 + ((unsigned char)name.data[i] | 0x20);
    }
    return hash;
}

static struct command_slot *slot_for(const struct command_index *index, struct slice name)
{
    size_t at = hash_name(name) % SLOT_COUNT;
    while (index->slots[at].command != NULL && !slice_is(name, index->slots[at].command->name)) {
        at = (at + 1) % SLOT_COUNT;
    }
    return &index->slots[at];
}

const struct command *command_walk_next(struct command_walk *walk)
{
    while (walk->group < command_group_count && walk->row == command_groups[walk->group]->count) {
        *walk = (struct command_walk){.group = walk->group + 1};
    }
    return walk->group < command_group_count ? &command_groups[walk->group]->commands[walk->row++]
                                             : NULL;
}

void command_index_build(struct command_index *index)
{
    index->slots = allocate_zeroed(SLOT_COUNT, sizeof *index->slots);
    struct command_walk walk = {0};
    size_t count = 0;
    for (const struct command *command; (command = command_walk_next(&walk)) != NULL; count++) {
        struct slice name = slice_of(command->name);
        struct command_slot *slot = slot_for(index, name);
        REQUIRE(slot->command == NULL && name.length <= LONGEST_NAME && count < SLOT_COUNT / 2);
        slot->command = command;
        struct slice parent = slice_take_until(&name, '|');
        if (name.length > 0) {
            struct command_slot *container = command_find(index, parent);
            REQUIRE(container != NULL);
            container->has_subcommands = true;
            slot->is_subcommand = true;
        }
    }
}

void command_index_free(struct command_index *index)
{
    free(index->slots);
}

struct command_slot *command_find(const struct command_index *index, struct slice name)
{
    struct command_slot *slot = name.length > LONGEST_NAME ? NULL : slot_for(index, name);
    return slot != NULL && slot->command != NULL ? slot : NULL;
}

struct command_slot *command_resolve(const struct command_index *index, const struct slice *args,
                                     size_t count)
{
    struct command_slot *slot = command_find(index, args[0]);
    if (slot == NULL || slot->is_subcommand) {
        return NULL;
    }
    if (!slot->has_subcommands || count == 1) {
        return slot;
    }
    char name[2 * LONGEST_NAME + 2];
    struct slice sub = slice_head(args[1], LONGEST_NAME);
    memcpy(name, args[0].data, args[0].length);
    name[args[0].length] = '|';
    memcpy(name + args[0].length + 1, sub.data, sub.length);
    return command_find(index, (struct slice){name, args[0].length + 1 + sub.length});
}

static bool find_stream_keys(const struct slice *args, size_t count, struct key_places *places)
{
    size_t at = 1;
    while (at < count && !slice_is(args[at], "streams")) {
        at += slice_is(args[at], "group") ? 3 : 1;
    }
    places->first_counted = at + 1;
    places->counted = at < count ? (count - at - 1) / 2 : 0;
    return places->counted > 0 && (count - at - 1) % 2 == 0;
}

bool command_find_keys(const struct command *command, const struct slice *args, size_t count,
                       struct key_places *places)
{
    const struct key_range *keys = &command->keys;
    *places = (struct key_places){.first_fixed = (size_t)keys->first, .step = (size_t)keys->step};
    if (keys->first != 0) {
        size_t last = keys->last < 0 ? count - (size_t)-keys->last : (size_t)keys->last;
        places->fixed = (last - places->first_fixed) / places->step + 1;
    }
    if (keys->count_at <= 0) {
        return keys->count_at == 0 || find_stream_keys(args, count, places);
    }
    places->first_counted = (size_t)keys->count_at + 1;
    return parse_uint64(args[keys->count_at], &places->counted) &&
           places->counted <= (count - places->first_counted) / places->step;
}

bool command_is_under(const struct command *command, const struct command *parent)
{
    size_t length = strlen(parent->name);
    return strncmp(command->name, parent->name, length) == 0 && command->name[length] == '|';
}

void command_append_usage(struct buffer *out, const struct command *command)
{
    for (const char *c = command->name; *c != '\0'; c++) {
        buffer_append_byte(out, (char)(*c == '|' ? ' ' : toupper((unsigned char)*c)));
    }
    if (command->syntax[0] != '\0') {
        buffer_printf(out, " %s", command->syntax);
    }
}
