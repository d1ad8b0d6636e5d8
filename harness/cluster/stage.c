#include "harness/cluster/stage.h"

#include "base/number.h"

int stage_new_client(struct stage *stage)
{
    char name[NUMBER_TEXT_SIZE];
    int64_t number = (int64_t)stage->history->clients.count + 1;
    return history_add_client(stage->history, format_int64(name, number));
}
