/* One pass of a search, with one width of frontier. */
#pragma once

#include "harness/check/model/frontier.h"
#include "harness/check/model/search.h"

enum search_result sweep_run(struct search *search, struct frontier_rules *rules);
