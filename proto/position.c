#include "proto/position.h"

#include <ctype.h>

struct replication_id replication_id_random(struct host *host)
{
    struct replication_id id = {0};
    uint64_t bits = 0;
    for (size_t i = 0; i < REPLICATION_ID_LENGTH; i++) {
        bits = i % 16 == 0 ? host_entropy(host) : bits >> 4;
        id.text[i] = "0123456789abcdef"[bits & 15];
    }
    return id;
}

bool replication_id_parse(struct slice text, struct replication_id *id)
{
    if (text.length != REPLICATION_ID_LENGTH) {
        return false;
    }
    for (size_t i = 0; i < text.length; i++) {
        if (!isxdigit((unsigned char)text.data[i])) {
            return false;
        }
    }
    memcpy(id->text, text.data, text.length);
    id->text[text.length] = '\0';
    return true;
}

bool replication_id_equal(const struct replication_id *a, const struct replication_id *b)
{
    return a->text[0] != '\0' && strcmp(a->text, b->text) == 0;
}
