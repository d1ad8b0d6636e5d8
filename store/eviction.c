#include "store/eviction.h"

/* Redis remembers its best candidates between evictions. Drawing more does as well, statelessly. */
enum {
    DRAWS_PER_SAMPLE = 3
};

static bool is_volatile(enum eviction_policy policy)
{
    return policy <= EVICT_VOLATILE_TTL;
}

static size_t candidate_count(const struct database *database, enum eviction_policy policy)
{
    return is_volatile(policy) ? database->deadlines.count : database_count(database);
}

/* Each database gets a share of the draws that fits its share of the candidates. */
static unsigned draw_database(const struct dataset *dataset, enum eviction_policy policy,
                              size_t total, struct random *random)
{
    unsigned db = 0;
    for (size_t rank = random_below(random, total);
         rank >= candidate_count(dataset->databases[db], policy); db++) {
        rank -= candidate_count(dataset->databases[db], policy);
    }
    return db;
}

static uint32_t dispensability(const struct access *access, const struct entry *entry)
{
    const struct usage_meter *meter = access->usage;
    return meter->counts_frequency ? UINT8_MAX - usage_frequency(meter, entry->usage, access->now)
                                   : usage_idle_seconds(meter, entry->usage, access->now);
}

static struct entry *choose_by_drawing(struct access *access, enum eviction_policy policy,
                                       size_t draws, struct random *random)
{
    const struct dataset *dataset = access->dataset;
    size_t total = 0;
    for (unsigned db = 0; db < dataset->count; db++) {
        total += candidate_count(dataset->databases[db], policy);
    }
    struct entry *victim = NULL;
    for (size_t i = 0; i < draws && total > 0; i++) {
        unsigned db = draw_database(dataset, policy, total, random);
        const struct database *database = dataset->databases[db];
        struct entry *entry = is_volatile(policy)
                                  ? deadline_index_random(&database->deadlines, random)
                                  : table_random(&database->keys, random);
        if (victim == NULL || dispensability(access, entry) > dispensability(access, victim)) {
            victim = entry;
            access->db = db;
        }
    }
    return victim;
}

static struct entry *choose_soonest(struct access *access)
{
    struct entry *victim = NULL;
    for (unsigned db = 0; db < access->dataset->count; db++) {
        struct entry *entry = deadline_index_earliest(&access->dataset->databases[db]->deadlines);
        if (entry != NULL && (victim == NULL || entry->deadline.ms < victim->deadline.ms)) {
            victim = entry;
            access->db = db;
        }
    }
    return victim;
}

struct entry *eviction_choose(struct access *access, enum eviction_policy policy, size_t samples,
                              struct random *random)
{
    switch (policy) {
    case EVICT_NOTHING:
        return NULL;
    case EVICT_VOLATILE_TTL:
        return choose_soonest(access);
    case EVICT_VOLATILE_RANDOM:
    case EVICT_ALLKEYS_RANDOM:
        return choose_by_drawing(access, policy, 1, random);
    default:
        return choose_by_drawing(access, policy, DRAWS_PER_SAMPLE * samples, random);
    }
}
