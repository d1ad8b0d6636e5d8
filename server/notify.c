#include "server/notify.h"

void notify(const struct access *access, enum event_class class, const char *event,
            struct slice key)
{
    (void)access, (void)class, (void)event, (void)key;
}
