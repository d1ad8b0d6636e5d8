/* The name by which EVALSHA asks for a script. */
#pragma once

#include "base/slice.h"

enum {
    SHA1_TEXT_SIZE = 41
};

struct slice sha1_spell(struct slice text, char digits[SHA1_TEXT_SIZE]);
