#include "harness/check/facts/keys.h"

#include <xxhash.h>

static int *entry_for(const struct keys *keys, const struct key *wanted)
{
    for (size_t i = wanted->hash;; i++) {
        int *entry = &keys->table[i & (keys->size - 1)];
        if (*entry == 0) {
            return entry;
        }
        const struct key *key = &keys->all.items[*entry - 1];
        if (key->hash == wanted->hash && key->db == wanted->db &&
            slice_equal(key->name, wanted->name)) {
            return entry;
        }
    }
}

static struct key key_of(int db, struct slice name)
{
    return (struct key){
        .db = db, .name = name, .hash = XXH3_64bits_withSeed(name.data, name.length, (uint64_t)db)};
}

static void grow(struct keys *keys)
{
    free(keys->table);
    keys->size = MAX(keys->size * 4, 64);
    keys->table = allocate_zeroed(keys->size, sizeof *keys->table);
    for (size_t i = 0; i < keys->all.count; i++) {
        *entry_for(keys, &keys->all.items[i]) = (int)i + 1;
    }
}

int keys_find(const struct keys *keys, int db, struct slice name)
{
    struct key key = key_of(db, name);
    return keys->size == 0 ? NO_KEY : *entry_for(keys, &key) - 1;
}

int keys_number(struct keys *keys, int db, struct slice name)
{
    if (2 * keys->all.count >= keys->size) {
        grow(keys);
    }
    struct key key = key_of(db, name);
    int *entry = entry_for(keys, &key);
    if (*entry == 0) {
        ARRAY_PUSH(&keys->all, key);
        *entry = (int)keys->all.count;
    }
    return *entry - 1;
}

void keys_free(struct keys *keys)
{
    ARRAY_FREE(&keys->all);
    free(keys->table);
}
