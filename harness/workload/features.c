#include "harness/workload/features.h"

/* The first release that has each, as major * 100 + minor. lapse-server has them all. */
static const int since[][SERVER_VALKEY + 1] = {
    [FEATURE_EXPIRE_OPTIONS] = {[SERVER_REDIS] = 700},
    [FEATURE_IFEQ] = {[SERVER_REDIS] = 804, [SERVER_VALKEY] = 801},
    [FEATURE_FIELD_TTLS] = {[SERVER_REDIS] = 704, [SERVER_VALKEY] = 900},
    [FEATURE_HSETEX] = {[SERVER_REDIS] = 800, [SERVER_VALKEY] = 900},
};

bool server_has(const struct server_identity *server, enum server_feature feature)
{
    return server->major * 100 + server->minor >= since[feature][server->family];
}
