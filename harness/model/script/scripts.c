#include "harness/model/script/scripts.h"

#include "base/array.h"

struct scripts {
    ARRAY(struct slice) texts;
};

struct scripts *scripts_new(void)
{
    return NEW(struct scripts);
}

void scripts_free(struct scripts *scripts)
{
    ARRAY_FREE(&scripts->texts);
    free(scripts);
}

void scripts_add(struct scripts *scripts, struct slice text)
{
    ARRAY_PUSH(&scripts->texts, text);
}
