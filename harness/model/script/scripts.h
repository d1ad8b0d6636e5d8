/* The scripts that a model has been given, by their SHA-1. */
#pragma once

#include "base/slice.h"

struct scripts;
struct scripts *scripts_new(void);
void scripts_free(struct scripts *scripts);
void scripts_add(struct scripts *scripts, struct slice text);
