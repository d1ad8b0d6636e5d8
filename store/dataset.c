#include "store/dataset.h"

struct dataset *dataset_new(unsigned database_count, uint64_t hash_seed)
{
    struct dataset *dataset = NEW(struct dataset);
    dataset->hash_seed = hash_seed;
    dataset->count = database_count;
    dataset->databases = allocate_zeroed(database_count, sizeof *dataset->databases);
    for (unsigned i = 0; i < database_count; i++) {
        dataset->databases[i] = database_new(hash_seed);
    }
    return dataset;
}

void dataset_free(struct dataset *dataset)
{
    if (dataset == NULL) {
        return;
    }
    for (unsigned i = 0; i < dataset->count; i++) {
        database_free(dataset->databases[i]);
    }
    free(dataset->databases);
    free(dataset);
}

size_t dataset_key_count(const struct dataset *dataset)
{
    size_t count = 0;
    for (unsigned i = 0; i < dataset->count; i++) {
        count += database_count(dataset->databases[i]);
    }
    return count;
}

size_t dataset_footprint(const struct dataset *dataset)
{
    size_t bytes = 0;
    for (unsigned i = 0; i < dataset->count; i++) {
        bytes += database_footprint(dataset->databases[i]);
    }
    return bytes;
}

struct wall_time dataset_next_deadline(const struct dataset *dataset)
{
    struct wall_time next = NO_NEXT_DEADLINE;
    for (unsigned i = 0; i < dataset->count; i++) {
        next.ms = MIN(next.ms, dataset->databases[i]->next_deadline.ms);
    }
    return next;
}

size_t dataset_local_count(const struct dataset *dataset)
{
    size_t count = 0;
    for (unsigned i = 0; i < dataset->count; i++) {
        count += dataset->databases[i]->local.notes.count;
    }
    return count;
}

struct wall_time dataset_next_local_deadline(const struct dataset *dataset)
{
    struct wall_time next = NO_NEXT_DEADLINE;
    for (unsigned i = 0; i < dataset->count; i++) {
        const struct entry *note = deadline_index_earliest(&dataset->databases[i]->local.by_time);
        next = note != NULL && note->deadline.ms < next.ms ? note->deadline : next;
    }
    return next;
}

void dataset_forget_local(struct dataset *dataset)
{
    for (unsigned i = 0; i < dataset->count; i++) {
        local_keys_clear(&dataset->databases[i]->local);
    }
}

struct database *dataset_detach(struct dataset *dataset, unsigned index)
{
    struct database *detached = dataset->databases[index];
    dataset->databases[index] = database_new(dataset->hash_seed);
    return detached;
}
