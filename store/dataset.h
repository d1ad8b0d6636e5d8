/* All of a node's databases. A loader fills a new dataset, which then replaces the old one. */
#pragma once

#include "store/database.h"

struct dataset {
    uint64_t hash_seed;
    unsigned count;
    struct database **databases;
};

struct dataset *dataset_new(unsigned database_count, uint64_t hash_seed);
/* Accepts NULL. May run off the loop. */
void dataset_free(struct dataset *dataset);

size_t dataset_key_count(const struct dataset *dataset);
size_t dataset_footprint(const struct dataset *dataset);
/* Nothing expires before this. */
struct wall_time dataset_next_deadline(const struct dataset *dataset);

/* For the keys of store/local_keys.h. */
size_t dataset_local_count(const struct dataset *dataset);
struct wall_time dataset_next_local_deadline(const struct dataset *dataset);
void dataset_forget_local(struct dataset *dataset);

/* Puts an empty database in its place, and gives the old one to the caller. */
struct database *dataset_detach(struct dataset *dataset, unsigned index);
