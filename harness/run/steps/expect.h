/* Compares replies with what a step expects. */
#pragma once

#include "harness/scenario/scenario.h"
#include "proto/value.h"

bool expectation_holds(const struct expectation *expectation, const struct resp_value *reply);
