/* One judging of a history: what the checks share, and where their findings go. */
#pragma once

#include "harness/check/facts/stalls.h"
#include "harness/check/states/timeline.h"

struct checking {
    const struct history *history;
    struct check_options options;
    struct facts facts;
    struct stalls stalls;
    /* What each key held, in each tenure and at each offset of each link. */
    struct timeline *tenures;
    struct timeline *links;
    struct progress *progress; /* for each tenure of a replica */
    bool needs_versions;       /* false if the search alone can judge everything */
    unit_array lost_scripts;   /* those that were not followed, and may have written any key */
    struct judgement *judgement;
    struct arena phrases; /* until the next finding is reported */
};

static inline void checking_count(struct checking *checking, enum check_id check, size_t count)
{
    checking->judgement->checks[check].evidence += count;
}

/* `key` may be NO_KEY. */
struct finding finding_about(const struct checking *checking, int key, enum verdict verdict,
                             int node);
/* Adds a client's unit to the proof, and widens the finding's times. Accepts NULL. */
void finding_cite(struct finding *finding, const struct unit *unit);
void finding_cite_operation(struct finding *finding, size_t operation);

/* The format gives the sentence, without its full stop. */
PRINTF_LIKE(4, 5)
void checking_report(struct checking *checking, enum check_id check, struct finding finding,
                     const char *format, ...);

/* Phrases for that sentence, in phrases.c. The first frees the buffer. */
const char *phrase_keep(struct checking *checking, struct buffer *text);
PRINTF_LIKE(2, 3) const char *phrase(struct checking *checking, const char *format, ...);
const char *phrase_node(struct checking *checking, int node);
const char *phrase_bytes(struct checking *checking, struct slice bytes);
/* "key k", or "field f of key h", with the database unless it is 0. */
const char *phrase_place(struct checking *checking, int db, struct slice key, struct slice field);
const char *phrase_key(struct checking *checking, int key);
const char *phrase_value(struct checking *checking, const struct model_value *value);
/* "replied 2 to GET k" */
const char *phrase_reply(struct checking *checking, const struct unit *unit);
const char *phrase_duration(struct checking *checking, int64_t duration_us);
const char *phrase_time(struct checking *checking, int64_t time);
const char *phrase_event(struct checking *checking, size_t event);

/* Deadlines can lie ages away. */
static inline int64_t microseconds_between(int64_t from_ms, int64_t to_ms)
{
    return (int64_t)MIN(MAX((double)to_ms - (double)from_ms, 0) * 1000, (double)FAR_AWAY);
}
