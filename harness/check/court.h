/* One judging of a history: the facts that the checks share, and where their findings go. */
#pragma once

#include "harness/check/facts/cells.h"

struct surprise;

struct court {
    const struct history *history;
    struct check_options options;
    struct facts facts;
    struct judgement *judgement;
    struct arena phrases; /* until the next finding is filed */
};

/* Offers it to the checks. In check.c. */
void court_hear(struct court *court, const struct surprise *surprise);

static inline void court_count_evidence(struct court *court, enum check_id check, size_t count)
{
    court->judgement->checks[check].evidence += count;
}

/* `cell` may be NULL. */
struct finding finding_about(const struct cell *cell, enum verdict verdict, int node);
/* Adds a client's access to the proof, and widens the finding's times. Accepts NULL. */
void finding_cite(struct finding *finding, const struct access *access);

/* The format gives the sentence, without its full stop. */
PRINTF_LIKE(4, 5)
void court_file(struct court *court, enum check_id check, struct finding finding,
                const char *format, ...);

/* Phrases for that sentence. The first frees the buffer. */
const char *court_keep(struct court *court, struct buffer *text);
const char *court_node(struct court *court, int node);
const char *court_bytes(struct court *court, struct slice bytes);
/* "k", or "field f of h", with the database unless it is 0. */
const char *court_place(struct court *court, int db, struct slice key, struct slice field);
const char *court_cell(struct court *court, const struct cell *cell);
const char *court_duration(struct court *court, int64_t duration_us);
const char *court_time(struct court *court, int64_t time);
const char *court_event(struct court *court, size_t event);
