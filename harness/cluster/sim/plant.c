#include "harness/cluster/sim/plant.h"

#include "base/contract.h"
#include "base/disk.h"
#include "base/suggest.h"
#include "server/call.h"

struct swapped_command {
    struct command command;
    const struct command *sound;
    const struct plant *plant;
};

struct planting {
    const struct plant *plant;
    struct expiry_rules rules;
    struct disk_ops disk;
    struct swapped_command commands[COUNT_OF(((struct plant *)NULL)->commands)];
    struct stream stream_before;
};

static const struct plant no_plant;

const struct plant *plant_find(const char *name, struct error *error)
{
    struct suggestion suggestion = {.typed = slice_of(name)};
    for (size_t i = 0; i < plant_count; i++) {
        if (slice_is(slice_of(name), plants[i].name)) {
            return &plants[i];
        }
        suggestion_consider(&suggestion, plants[i].name);
    }
    error_suggest(error, &suggestion, "plant");
    return NULL;
}

static void swap_policy(const struct expiry_policy **row, const struct expiry_policy *planted)
{
    if (planted != NULL) {
        *row = planted;
    }
}

static struct expiry_rules rules_with(const struct expiry_rules *planted)
{
    struct expiry_rules rules = sound_expiry_rules;
    swap_policy(&rules.primary_client, planted->primary_client);
    swap_policy(&rules.paused_primary_client, planted->paused_primary_client);
    swap_policy(&rules.replica_client, planted->replica_client);
    swap_policy(&rules.replication_stream, planted->replication_stream);
    swap_policy(&rules.primary_load, planted->primary_load);
    swap_policy(&rules.replica_load, planted->replica_load);
    swap_policy(&rules.aof_replay, planted->aof_replay);
    swap_policy(&rules.snapshot, planted->snapshot);
    return rules;
}

struct planting *planting_new(const struct plant *plant, struct host *host)
{
    struct planting *planting = NEW(struct planting);
    planting->plant = plant != NULL ? plant : &no_plant;
    planting->rules = rules_with(&planting->plant->rules);
    if (planting->plant->bend_disk != NULL) {
        planting->disk = *host->disk;
        planting->plant->bend_disk(&planting->disk);
        host->disk = &planting->disk;
    }
    return planting;
}

const struct expiry_rules *planting_rules(const struct planting *planting)
{
    return &planting->rules;
}

static void run_swapped(struct call *call)
{
    const struct swapped_command *swapped =
        CONTAINER_OF(call->command, const struct swapped_command, command);
    swapped->plant->command(call, swapped->sound->run);
}

void planting_take_root(struct planting *planting, struct node *node)
{
    const struct plant *plant = planting->plant;
    for (size_t i = 0; i < COUNT_OF(plant->commands) && plant->commands[i] != NULL; i++) {
        struct command_slot *slot = command_find(&node->commands, slice_of(plant->commands[i]));
        REQUIRE(slot != NULL);
        planting->commands[i] = (struct swapped_command){*slot->command, slot->command, plant};
        planting->commands[i].command.run = run_swapped;
        slot->command = &planting->commands[i].command;
    }
}

void planting_tend(struct planting *planting, struct node *node)
{
    if (planting->plant->after_turn != NULL) {
        planting->plant->after_turn(node, &planting->stream_before);
        planting->stream_before = node->stream;
    }
}

void planting_free(struct planting *planting)
{
    free(planting);
}
