/* The Redis commands that we leave out, so that each is refused by the name of its feature. */
#include "server/command.h"

static const struct {
    const char *feature;
    const char *commands;
} unsupported[] = {
    {"geo indexes", "geoadd geodist geohash geopos georadius georadius_ro georadiusbymember "
                    "georadiusbymember_ro geosearch geosearchstore"},
    {"HyperLogLog", "pfadd pfcount pfdebug pfmerge pfselftest"},
    {"functions", "fcall fcall_ro function"},
    {"modules", "module"},
    {"Cluster", "asking cluster migrate readonly readwrite restore-asking trimslots"},
    {"arrays", "ardel ardelrange arinsert armset arring arseek arset"},
    {"ACL users", "acl"},
    {"vector sets", "vadd vcard vdim vemb vgetattr vinfo vismember vlinks vrandmember vrange vrem "
                    "vsetattr vsim"},
};

const char *command_unsupported_feature(struct slice name)
{
    for (size_t i = 0; i < COUNT_OF(unsupported); i++) {
        if (slice_is_among(name, unsupported[i].commands)) {
            return unsupported[i].feature;
        }
    }
    return NULL;
}
