/* Compares replies with what a step expects. */
#pragma once

#include "harness/scenario/scenario.h"
#include "proto/value.h"

bool expectation_holds(const struct expectation *expectation, const struct resp_value *reply);
/* Of a reply that misses the expectation: lines on where, if a summary of it might not show that.
 */
void expectation_describe_difference(struct buffer *out, const struct expectation *expectation,
                                     const struct resp_value *reply);
