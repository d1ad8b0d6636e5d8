#include "base/glob.h"

#include <stdint.h>

#include "base/macros.h"

static unsigned char fold(char c, bool nocase)
{
    return (unsigned char)(nocase ? ascii_lower(c) : c);
}

/* `at` starts after the bracket and ends after the class. An unclosed class runs to the end. */
static bool match_class(struct slice pattern, size_t *at, char c, bool nocase)
{
    size_t i = *at;
    bool negated = i < pattern.length && pattern.data[i] == '^';
    bool found = false;
    for (i += negated; i < pattern.length && pattern.data[i] != ']'; i++) {
        if (pattern.data[i] == '\\' && i + 1 < pattern.length) {
            found |= pattern.data[++i] == c;
        } else if (i + 2 < pattern.length && pattern.data[i + 1] == '-') {
            unsigned char from = fold(pattern.data[i], nocase);
            unsigned char to = fold(pattern.data[i + 2], nocase);
            found |= fold(c, nocase) >= MIN(from, to) && fold(c, nocase) <= MAX(from, to);
            i += 2;
        } else {
            found |= fold(pattern.data[i], nocase) == fold(c, nocase);
        }
    }
    *at = MIN(i + 1, pattern.length);
    return found != negated;
}

static bool match_one(struct slice pattern, size_t *at, char c, bool nocase)
{
    char token = pattern.data[(*at)++];
    if (token == '?') {
        return true;
    }
    if (token == '[') {
        return match_class(pattern, at, c, nocase);
    }
    if (token == '\\' && *at < pattern.length) {
        token = pattern.data[(*at)++];
    }
    return fold(token, nocase) == fold(c, nocase);
}

/* Only the latest star is ever retried: what an earlier one could absorb, this one can too. */
static bool match(struct slice pattern, struct slice text, bool nocase)
{
    size_t after_star = SIZE_MAX;
    size_t star_end = 0;
    size_t p = 0;
    size_t t = 0;
    while (t < text.length) {
        if (p < pattern.length && pattern.data[p] == '*') {
            after_star = ++p;
            star_end = t;
            if (p == pattern.length) {
                return true;
            }
        } else if (p < pattern.length && match_one(pattern, &p, text.data[t], nocase)) {
            t++;
        } else if (after_star != SIZE_MAX) {
            p = after_star;
            t = ++star_end;
        } else {
            return false;
        }
    }
    while (p < pattern.length && pattern.data[p] == '*') {
        p++;
    }
    return p == pattern.length;
}

bool glob_match(struct slice pattern, struct slice text)
{
    return match(pattern, text, false);
}

bool glob_match_nocase(struct slice pattern, struct slice text)
{
    return match(pattern, text, true);
}
