#include "harness/scenario/builtin.h"

bool builtin_parse(struct scenario *scenario, const struct builtin_scenario *builtin,
                   struct error *error)
{
    char *path = text_format("%s.yaml", builtin->name);
    bool ok = scenario_parse(scenario, path, builtin->yaml, error);
    free(path);
    return ok;
}
