/*
 * Judges a history. The checks see nothing else, and have a model of their own, so that they
 * cannot share a server's mistake. The same history always gives the same judgement.
 */
#pragma once

#include "base/buffer.h"
#include "harness/history/history.h"

/* From best to worst. */
enum verdict {
    VERDICT_NOT_EXERCISED, /* the history held no evidence either way */
    VERDICT_PASS,
    VERDICT_ANOMALY,      /* a surprise that a named fault explains */
    VERDICT_INCONCLUSIVE, /* a search ran out of budget */
    VERDICT_VIOLATION,
};

enum check_id {
#define CHECK(id, ...) CHECK_##id,
#define PART(file)
#include "harness/check/check_table.h"
    CHECK_COUNT,
};

#define NO_EVENT SIZE_MAX

enum {
    FINDING_MAX_OPERATIONS = 8,
    CHECK_MAX_FINDINGS = 10, /* of each verdict; the rest, and repeats, are only counted */
};

struct finding {
    enum verdict verdict; /* an anomaly, a violation, or inconclusive */
    char *sentence;       /* printable UTF-8 on one line, complete with key, cause and size */
    int node;             /* where it showed */
    int db;
    struct slice
        key; /* raw bytes, which last as long as the judgement. `data` is NULL if there is none */
    struct slice field; /* likewise */
    const char *topic;  /* static text, such as "WAITAOF", if the key has no bearing on it */
    int64_t start;      /* the stretch of the run that shows it */
    int64_t end;
    int64_t size_us; /* how late, early, stale or long; 0 if it has no size */
    size_t cause;    /* the event that explains it, or NO_EVENT */
    size_t operations[FINDING_MAX_OPERATIONS]; /* those that prove it, by start time */
    size_t operation_count;
};

/* The little that is kept of every finding, however many there are. */
struct sighting {
    enum verdict verdict;
    struct slice key;
    int64_t start;
    int64_t end;
    const char *topic;
};

struct check_result {
    enum verdict verdict;
    size_t evidence; /* how many things it judged; check_info says of what */
    size_t violations;
    size_t anomalies;
    size_t undecided;
    ARRAY(struct finding) findings;   /* the worst verdict first, then the largest */
    ARRAY(struct sighting) sightings; /* one for each that is counted, in any order */
};

struct command_count {
    char *name; /* printable, in upper case: "PFADD", "CLIENT KILL" */
    size_t count;
};

typedef ARRAY(struct command_count) command_counts;

/* What the faults cost the clients that wrote. */
struct write_toll {
    size_t acknowledged;    /* writes that surely changed something */
    size_t lost;            /* of those, the ones that surely did not reach the last primary */
    int64_t unavailable_us; /* in all, while writes to some primary's keys were tried and failed */
};

struct judgement {
    enum verdict verdict; /* the worst of the checks' */
    struct check_result checks[CHECK_COUNT];
    struct write_toll writes;
    size_t judged; /* operations that could have failed a check */
    /* Operations by command, the most frequent first: */
    command_counts unjudged; /* those that no check understood */
    command_counts lacking;  /* those that the server answered as unknown */
    struct arena names;      /* of keys that only a script spelled out */
};

struct check_info {
    const char *name;     /* "late-read" */
    const char *promise;  /* what must hold, as a sentence */
    const char *evidence; /* what is counted, in the plural: "reads of keys with a deadline" */
};

/* Zero means the default. */
struct check_options {
    uint64_t max_steps; /* of the search of one key */
    size_t max_memory;  /* likewise, in bytes */
    /* Called now and then, if set. */
    void (*on_progress)(void *context, size_t done, size_t total);
    void *context;
};

/* `options` may be NULL. The history must outlive the judgement. */
void check_history(const struct history *history, const struct check_options *options,
                   struct judgement *judgement);
void judgement_free(struct judgement *judgement);

/* Appends a line for each check, and under it its first findings with their operations. With
 * `brief`, checks without findings share two lines. */
void judgement_describe(struct buffer *out, const struct judgement *judgement,
                        const struct history *history, bool brief);

const struct check_info *check_info(enum check_id check);
/* Ignores letter case. */
bool check_find(struct slice name, enum check_id *check);

/* "not exercised", "pass", "anomaly", "inconclusive", "violation" */
const char *verdict_name(enum verdict verdict);
