#include "harness/model/commands.h"

#include <pthread.h>

#include "base/contract.h"
#include "harness/model/commands/groups.h"
#include "harness/model/key_layout.h"

enum {
    MOST_COMMANDS = 512,
    SLOT_COUNT = 2048,
};

static const struct model_group *const groups[] = {
    &model_strings, &model_numbers,         &model_bits,          &model_subsequences,
    &model_keys,    &model_databases,       &model_deadlines,     &model_dumps,
    &model_hashes,  &model_field_deadlines, &model_lists,         &model_pops,
    &model_sets,    &model_sorted_sets,     &model_sorted_ranges, &model_combinations,
    &model_samples, &model_sorting,         &model_streams,       &model_consumer_groups,
    &model_claims,  &model_removals,        &model_group_reports, &model_scripts,
    &model_others,
};

struct row {
    struct model_command command;
    struct key_layout layout;
    struct slice name;
    struct slice subcommand;
};

/* Made once, and only read after that. */
static struct {
    struct row rows[MOST_COMMANDS];
    size_t count;
    const struct row *slots[SLOT_COUNT];
} table;

static size_t first_slot(struct slice name)
{
    size_t hash = 0;
    for (size_t i = 0; i < name.length; i++) {
        hash = hash * 37 + (unsigned char)ascii_lower(name.data[i]);
    }
    return hash % SLOT_COUNT;
}

static void add_row(const struct model_command *command)
{
    REQUIRE(table.count < MOST_COMMANDS);
    struct row *row = &table.rows[table.count++];
    *row = (struct row){*command, key_layout_of(command), {0}, slice_of(command->name)};
    row->name = slice_take_until(&row->subcommand, '|');
    size_t slot = first_slot(row->name);
    while (table.slots[slot] != NULL) {
        slot = (slot + 1) % SLOT_COUNT;
    }
    table.slots[slot] = row;
}

static void add_rows(void)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        for (size_t j = 0; j < groups[i]->count; j++) {
            add_row(&groups[i]->commands[j]);
        }
    }
}

static void make_table(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, add_rows);
}

size_t model_command_count(void)
{
    make_table();
    return table.count;
}

const struct model_command *model_command_at(size_t index)
{
    REQUIRE(index < model_command_count());
    return &table.rows[index].command;
}

static bool spells(struct slice word, struct slice lower_case)
{
    for (size_t i = 0; word.length == lower_case.length && i < word.length; i++) {
        if (ascii_lower(word.data[i]) != lower_case.data[i]) {
            return false;
        }
    }
    return word.length == lower_case.length;
}

/* A row without a subcommand comes after those of its name that have one, and takes the rest. */
const struct model_command *model_command_find(const struct slice *args, size_t count)
{
    if (count == 0) {
        return NULL;
    }
    make_table();
    for (size_t slot = first_slot(args[0]); table.slots[slot] != NULL;
         slot = (slot + 1) % SLOT_COUNT) {
        const struct row *row = table.slots[slot];
        if (spells(args[0], row->name) &&
            (row->subcommand.length == 0 || (count > 1 && spells(args[1], row->subcommand)))) {
            return &row->command;
        }
    }
    return NULL;
}

void model_command_keys(const struct model_command *command, int db, const struct slice *args,
                        size_t count, model_key_visitor *visit, void *context)
{
    const struct row *row = (const struct row *)command;
    key_layout_visit(&row->layout, &(struct key_walk){db, args, count, visit, context});
}
