/* What the checks work out from a history once, and then share. */
#pragma once

#include "harness/check/facts/clock.h"
#include "harness/check/facts/spells.h"
#include "harness/check/model/model.h"

struct node_facts {
    struct clock clock;
    enum loss loss;
    bool may_hide; /* as a primary, while its writes were paused */
    /* Which endings it must come back from with every acknowledged write. */
    bool survives_shutdown;
    bool survives_kill;
    bool survives_power_loss;
};

/* When a replica's data was a prefix of one link's stream. */
struct link_facts {
    int64_t from; /* TIME_NEVER if that is never known */
    int64_t until;
    bool is_last_of_spell;
    int previous; /* the link whose data this one goes on from, or NO_LINK */
};

struct facts {
    const struct history *history;
    int64_t duration;
    struct clock true_clock;
    struct node_facts nodes[HISTORY_MAX_NODES];
    spell_array spells;
    ARRAY(struct link_facts) links;
    ARRAY(struct access) accesses; /* those of clients, and then each link's in its order */
    struct arena arena;
};

void facts_gather(struct facts *facts, const struct history *history);
void facts_free(struct facts *facts);

/* In accesses.c. */
void facts_decode_accesses(struct facts *facts);

/* The highest offset that the replica had acknowledged by then, and when it first passed one. */
int64_t link_acknowledged_by(const struct history_link *link, int64_t time);
int64_t link_time_acknowledged(const struct history_link *link, int64_t offset);

/* A fault that may have kept the node behind its primary at some time in between, or NO_EVENT. */
size_t facts_find_hindrance(const struct facts *facts, int node, int64_t start, int64_t end);
