/* Commands that are not modelled. Their keys and flags are known, which keeps the doubt local. */
#include "harness/model/commands/groups.h"

/* Of a type that the model does not know. */
#define READS(name)                                                                                \
    {                                                                                              \
        name, "key [arg ...]", MODEL_ANY_TYPE, 0, NULL, 0                                          \
    }
#define WRITES(name)                                                                               \
    {                                                                                              \
        name, "key [arg ...]", MODEL_ANY_TYPE, MODEL_WRITES, NULL, 0                               \
    }
#define REPLACES_ALL(name)                                                                         \
    {                                                                                              \
        name, "[arg ...]", MODEL_ANY_TYPE, MODEL_DATABASE | MODEL_WRITES, NULL, 0                  \
    }
#define NO_DATA(name)                                                                              \
    {                                                                                              \
        name, "[arg ...]", MODEL_ANY_TYPE, MODEL_NO_DATA, NULL, 0                                  \
    }

static const struct model_command rows[] = {
    {"pfadd", "key [element ...]", MODEL_STRING, MODEL_WRITES, NULL, 0},
    {"pfcount", "key [key ...]", MODEL_STRING, 0, NULL, 0},
    {"pfmerge", "target [key ...]", MODEL_STRING, MODEL_WRITES, NULL, 0},
    {"pfdebug", "arg key", MODEL_STRING, MODEL_WRITES, NULL, 0},
    {"geoadd", "key [NX|XX] [CH] arg arg member [arg arg member ...]", MODEL_SORTED_SET,
     MODEL_WRITES, NULL, 0},
    {"geodist", "key member member [M|KM|FT|MI]", MODEL_SORTED_SET, 0, NULL, 0},
    {"geohash", "key [member ...]", MODEL_SORTED_SET, 0, NULL, 0},
    {"geopos", "key [member ...]", MODEL_SORTED_SET, 0, NULL, 0},
    {"geosearch", "key arg [arg ...]", MODEL_SORTED_SET, 0, NULL, 0},
    {"geosearchstore", "target key arg [arg ...]", MODEL_SORTED_SET, MODEL_WRITES | MODEL_STORES,
     NULL, 0},
    {"georadius", "key arg [arg ...] [<STORE|STOREDIST> target]", MODEL_SORTED_SET,
     MODEL_WRITES | MODEL_STORES, NULL, 0},
    {"georadiusbymember", "key member [arg ...] [<STORE|STOREDIST> target]", MODEL_SORTED_SET,
     MODEL_WRITES | MODEL_STORES, NULL, 0},
    {"georadius_ro", "key arg [arg ...]", MODEL_SORTED_SET, 0, NULL, 0},
    {"georadiusbymember_ro", "key member [arg ...]", MODEL_SORTED_SET, 0, NULL, 0},
    {"migrate", "host port key db timeout [arg ...]", MODEL_ANY_TYPE, MODEL_WRITES, NULL, 0},
    {"watch", "key [key ...]", MODEL_ANY_TYPE, MODEL_NO_DATA, NULL, 0},

    /* clang-format off */
    READS("arcount"), READS("arget"), READS("argetrange"), READS("argrep"), READS("arinfo"),
    READS("arlastitems"), READS("arlen"), READS("armget"), READS("arnext"), READS("arop"),
    READS("arscan"), READS("vcard"), READS("vdim"), READS("vemb"), READS("vgetattr"),
    READS("vinfo"), READS("vismember"), READS("vlinks"), READS("vrandmember"), READS("vrange"),
    READS("vsim"),
    WRITES("ardel"), WRITES("ardelrange"), WRITES("arinsert"), WRITES("armset"), WRITES("arring"),
    WRITES("arseek"), WRITES("arset"), WRITES("vadd"), WRITES("vrem"), WRITES("vsetattr"),

    REPLACES_ALL("debug|reload"), REPLACES_ALL("debug|loadaof"), REPLACES_ALL("debug|populate"),
    REPLACES_ALL("debug|flushall"), REPLACES_ALL("trimslots"),

    NO_DATA("acl"), NO_DATA("asking"), NO_DATA("auth"), NO_DATA("bgrewriteaof"), NO_DATA("bgsave"),
    NO_DATA("client"), NO_DATA("cluster"), NO_DATA("clusterscan"), NO_DATA("command"),
    NO_DATA("commandlog"), NO_DATA("config"), NO_DATA("debug"), NO_DATA("discard"), NO_DATA("echo"),
    NO_DATA("exec"), NO_DATA("failover"), NO_DATA("function"), NO_DATA("hello"), NO_DATA("hotkeys"),
    NO_DATA("info"), NO_DATA("lastsave"), NO_DATA("latency"), NO_DATA("lolwut"), NO_DATA("memory"),
    NO_DATA("module"), NO_DATA("monitor"), NO_DATA("multi"), NO_DATA("object"),
    NO_DATA("pfselftest"), NO_DATA("ping"), NO_DATA("psubscribe"), NO_DATA("psync"),
    NO_DATA("publish"), NO_DATA("pubsub"), NO_DATA("punsubscribe"), NO_DATA("quit"),
    NO_DATA("readonly"), NO_DATA("readwrite"), NO_DATA("replconf"), NO_DATA("replicaof"),
    NO_DATA("reset"), NO_DATA("role"), NO_DATA("save"), NO_DATA("script"), NO_DATA("select"),
    NO_DATA("sentinel"), NO_DATA("shutdown"), NO_DATA("slaveof"), NO_DATA("slowlog"),
    NO_DATA("spublish"), NO_DATA("ssubscribe"), NO_DATA("subscribe"), NO_DATA("sunsubscribe"),
    NO_DATA("sync"), NO_DATA("time"), NO_DATA("unsubscribe"), NO_DATA("unwatch"), NO_DATA("wait"),
    NO_DATA("waitaof"), NO_DATA("xgroup|help"), NO_DATA("xinfo|help"),
    /* clang-format on */
};

MODEL_GROUP(model_others, rows);
