/* All that differs between kinds of server. Each kind declares one of these in a file of its own,
 * or in a user's YAML file. What a driver leaves at zero is as in Redis. */
#pragma once

#include "harness/scenario/scenario.h"

#define VERSION(major, minor, patch) ((major)*1000000 + (minor)*1000 + (patch))

enum lack_kind {
    LACK_FEATURE, /* by its name under `needs` */
    /* A name, and then words that must be among the arguments: "client pause", "expire gt". */
    LACK_COMMAND,
    LACK_DIRECTIVE, /* a scenario that sets it cannot run */
    LACK_TUNING,    /* a directive that is left out, as a scenario means the same without it */
    LACK_INFO_FIELD,
    LACK_KIND_COUNT,
};

struct lack {
    enum lack_kind kind;
    const char *names; /* glob patterns, with commas between them */
    int until;         /* the VERSION that ended the lack, or 0 */
};

/* Rows for every server but lapse-server. */
#define LACKS_OF_OTHER_SERVERS                                                                     \
    {LACK_FEATURE, "lapse-server", 0},                                                             \
    {                                                                                              \
        LACK_TUNING,                                                                               \
            "expire-engine, snapshot-expired-keys, script-time-limit, script-memory-limit, "       \
            "rdb-skip-unsupported",                                                                \
            0                                                                                      \
    }

struct driver {
    const char *name;
    /* What stands before the version, at the start of a line of `--version` or of INFO. */
    const char *version_marks[4];

    /* After the program, and ending with NULL. start.h lists the placeholders. NULL stands for the
     * config file alone. */
    const char *const *arguments;
    const char *flag_format;  /* NULL for "--{name} {value}" */
    struct settings config;   /* that it needs to run under the harness */
    struct settings renamed;  /* Redis's name for a directive, and this server's */
    struct settings info;     /* the same for fields of INFO */
    const struct lack *lacks; /* ends with {0} */

    bool can_be_sentinel;
    bool has_cluster_mode;
    bool has_own_directives;     /* so a name that is nearly one of Redis's need not be a typo */
    bool loads_dump_without_aof; /* though `appendonly` is on */
    bool streams_at_once;        /* after a full sync; Redis waits for the replica's first ACK */
    bool has_own_replication;    /* so its stream cannot be recorded */
    bool has_no_offsets;         /* so only a key can show that a replica has caught up */
    bool lists_stored_keys;      /* by DEBUG STORED-KEYS */
};

extern const struct driver lapse_driver;
extern const struct driver redis_driver;
extern const struct driver valkey_driver;
/* For a program that none of the drivers recognises. */
extern const struct driver unknown_driver;

/* Ends with NULL. Other servers give a redis_version too, so Redis comes last. */
extern const struct driver *const drivers[];
/* Names under which a Sentinel may be on the PATH. Ends with NULL. */
extern const char *const sentinel_programs[];
