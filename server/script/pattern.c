#include "server/script/pattern.h"

#include <ctype.h>

#include "server/script/limits.h"

enum {
    WORK_PER_REPORT = 256
};

void matcher_init(struct matcher *matcher, lua_State *lua, struct slice text, const char *pattern)
{
    size_t quantifiers = 0;
    for (const char *c = pattern; *c != '\0'; c++) {
        quantifiers += *c == '*' || *c == '+' || *c == '-' || *c == '?';
    }
    matcher->lua = lua;
    matcher->text = text;
    matcher->pattern = pattern;
    matcher->work = 0;
    matcher->choices = quantifiers <= INLINE_CHOICES
                           ? matcher->inline_choices
                           : lua_newuserdata(lua, quantifiers * sizeof(struct choice));
}

static void spend(struct matcher *matcher, size_t work)
{
    matcher->work += work;
    if (matcher->work >= WORK_PER_REPORT) {
        limits_spend(matcher->lua, matcher->work);
        matcher->work = 0;
    }
}

/* `letter` follows a percent sign. One that names no class stands for itself. */
static bool is_in_class(unsigned char c, char letter)
{
    static int (*const tests['z' - 'a' + 1])(int) = {
        ['a' - 'a'] = isalpha, ['c' - 'a'] = iscntrl, ['d' - 'a'] = isdigit,
        ['l' - 'a'] = islower, ['p' - 'a'] = ispunct, ['s' - 'a'] = isspace,
        ['u' - 'a'] = isupper, ['w' - 'a'] = isalnum, ['x' - 'a'] = isxdigit,
    };
    char lower = ascii_lower(letter);
    if (lower == 'z') {
        return (c == '\0') == (letter == lower);
    }
    if (lower >= 'a' && lower <= 'z' && tests[lower - 'a'] != NULL) {
        return (tests[lower - 'a'](c) != 0) == (letter == lower);
    }
    return c == (unsigned char)letter;
}

/* `set` is its opening bracket, and `close` the other. */
static bool is_in_set(unsigned char c, const char *set, const char *close)
{
    bool is_negated = set[1] == '^';
    for (const char *part = set + 1 + is_negated; part < close;) {
        bool is_class = part[0] == '%';
        bool is_range = !is_class && part[1] == '-' && part + 2 < close;
        unsigned char last = (unsigned char)part[is_range ? 2 : 0];
        if (is_class ? is_in_class(c, part[1]) : c >= (unsigned char)part[0] && c <= last) {
            return !is_negated;
        }
        part += is_class ? 2 : is_range ? 3 : 1;
    }
    return is_negated;
}

/* An item stands for one character. */
static const char *item_end(const struct matcher *matcher, const char *item)
{
    if (item[0] == '%' && item[1] == '\0') {
        luaL_error(matcher->lua, "malformed pattern (ends with '%%')");
    }
    if (item[0] != '[') {
        return item + (item[0] == '%' ? 2 : 1);
    }
    const char *part = item + 1 + (item[1] == '^');
    do {
        if (part[0] == '\0') {
            luaL_error(matcher->lua, "malformed pattern (missing ']')");
        }
        part += part[0] == '%' && part[1] != '\0' ? 2 : 1;
    } while (part[0] != ']');
    return part + 1;
}

static bool item_fits(struct matcher *matcher, const char *item, const char *end, size_t at)
{
    spend(matcher, (size_t)(end - item));
    if (at == matcher->text.length) {
        return false;
    }
    unsigned char c = (unsigned char)matcher->text.data[at];
    return item[0] == '%'   ? is_in_class(c, item[1])
           : item[0] == '[' ? is_in_set(c, item, end - 1)
                            : item[0] == '.' || c == (unsigned char)item[0];
}

/* Each take_ function moves past one piece of the pattern, and is false if the text differs. */

static bool take_item(struct matcher *matcher)
{
    const char *item = matcher->next;
    const char *end = item_end(matcher, item);
    bool is_repeated = *end == '*' || *end == '+' || *end == '-' || *end == '?';
    size_t least = matcher->at + (!is_repeated || *end == '+');
    size_t most = *end == '*' || *end == '+' ? SIZE_MAX : matcher->at + (*end != '-');
    while (matcher->at < most && item_fits(matcher, item, end, matcher->at)) {
        matcher->at++;
    }
    matcher->next = end + is_repeated;
    if (*end == '-' || matcher->at > least) {
        matcher->choices[matcher->choice_count++] =
            (struct choice){item, end, matcher->at, least, matcher->state};
    }
    return matcher->at >= least;
}

static bool take_opening(struct matcher *matcher)
{
    struct capture_state *state = &matcher->state;
    bool is_position = matcher->next[1] == ')';
    if (state->count == MOST_CAPTURES) {
        return luaL_error(matcher->lua, "too many captures");
    }
    state->unclosed |= (uint32_t)!is_position << state->count;
    matcher->captures[state->count++] = (struct capture){matcher->at, matcher->at, is_position};
    matcher->next += 1 + is_position;
    return true;
}

static bool take_closing(struct matcher *matcher)
{
    struct capture_state *state = &matcher->state;
    if (state->unclosed == 0) {
        return luaL_error(matcher->lua, "invalid pattern capture");
    }
    int innermost = MOST_CAPTURES - 1 - __builtin_clz(state->unclosed);
    state->unclosed ^= UINT32_C(1) << innermost;
    matcher->captures[innermost].end = matcher->at;
    matcher->next++;
    return true;
}

static bool take_balanced(struct matcher *matcher)
{
    const char *pair = matcher->next + 2;
    struct slice text = matcher->text;
    if (pair[0] == '\0' || pair[1] == '\0') {
        return luaL_error(matcher->lua, "unbalanced pattern");
    }
    if (matcher->at == text.length || text.data[matcher->at++] != pair[0]) {
        return false;
    }
    size_t depth = 1;
    for (; depth > 0 && matcher->at < text.length; matcher->at++) {
        char c = text.data[matcher->at];
        depth = c == pair[1] ? depth - 1 : depth + (c == pair[0]);
        spend(matcher, 1);
    }
    matcher->next = pair + 2;
    return depth == 0;
}

/* A NUL counts as lying before the text, and Lua keeps one after it. */
static bool take_frontier(struct matcher *matcher)
{
    const char *set = matcher->next + 2;
    const unsigned char *here = (const unsigned char *)matcher->text.data + matcher->at;
    if (set[0] != '[') {
        return luaL_error(matcher->lua, "missing '[' after '%%f' in pattern");
    }
    matcher->next = item_end(matcher, set);
    spend(matcher, (size_t)(matcher->next - set));
    return !is_in_set(matcher->at == 0 ? '\0' : here[-1], set, matcher->next - 1) &&
           is_in_set(here[0], set, matcher->next - 1);
}

static bool is_unclosed(const struct matcher *matcher, unsigned index)
{
    return (matcher->state.unclosed >> index) & 1;
}

static struct slice text_between(const struct matcher *matcher, size_t start, size_t end)
{
    return slice_skip(slice_head(matcher->text, end), start);
}

static bool take_repetition(struct matcher *matcher)
{
    unsigned index = (unsigned)(matcher->next[1] - '1');
    if (index >= matcher->state.count || is_unclosed(matcher, index)) {
        return luaL_error(matcher->lua, "invalid capture index");
    }
    const struct capture *capture = &matcher->captures[index];
    struct slice captured = text_between(matcher, capture->start, capture->end);
    struct slice here = slice_head(slice_skip(matcher->text, matcher->at), captured.length);
    spend(matcher, here.length / BYTES_PER_WORK);
    matcher->at += here.length;
    matcher->next += 2;
    return !capture->is_position && slice_equal(here, captured);
}

static bool take_piece(struct matcher *matcher)
{
    const char *piece = matcher->next;
    if (piece[0] == '(' || piece[0] == ')') {
        return piece[0] == '(' ? take_opening(matcher) : take_closing(matcher);
    }
    if (piece[0] == '$' && piece[1] == '\0') {
        matcher->next++;
        return matcher->at == matcher->text.length;
    }
    if (piece[0] == '%' && (piece[1] == 'b' || piece[1] == 'f')) {
        return piece[1] == 'b' ? take_balanced(matcher) : take_frontier(matcher);
    }
    bool is_repetition = piece[0] == '%' && piece[1] >= '0' && piece[1] <= '9';
    return is_repetition ? take_repetition(matcher) : take_item(matcher);
}

/* Has the latest item that can do so take one character more, if it is lazy, or else one fewer. */
static bool backtrack(struct matcher *matcher)
{
    for (; matcher->choice_count > 0; matcher->choice_count--) {
        struct choice *choice = &matcher->choices[matcher->choice_count - 1];
        bool is_lazy = *choice->quantifier == '-';
        if (is_lazy ? item_fits(matcher, choice->item, choice->quantifier, choice->at)
                    : choice->at > choice->least) {
            matcher->at = is_lazy ? ++choice->at : --choice->at;
            matcher->next = choice->quantifier + 1;
            matcher->state = choice->captures;
            return true;
        }
    }
    return false;
}

size_t matcher_try(struct matcher *matcher, size_t start)
{
    matcher->next = matcher->pattern;
    matcher->at = start;
    matcher->state = (struct capture_state){0};
    matcher->choice_count = 0;
    for (spend(matcher, 1); *matcher->next != '\0'; spend(matcher, 1)) {
        if (!take_piece(matcher) && !backtrack(matcher)) {
            return NO_MATCH;
        }
    }
    return matcher->at;
}

void matcher_push_capture(const struct matcher *matcher, unsigned index, size_t start)
{
    lua_State *lua = matcher->lua;
    if (index == 0 && matcher->state.count == 0) {
        push_slice(lua, text_between(matcher, start, matcher->at));
    } else if (index >= matcher->state.count) {
        luaL_error(lua, "invalid capture index");
    } else if (is_unclosed(matcher, index)) {
        luaL_error(lua, "unfinished capture");
    } else if (matcher->captures[index].is_position) {
        lua_pushinteger(lua, (lua_Integer)matcher->captures[index].start + 1);
    } else {
        const struct capture *capture = &matcher->captures[index];
        push_slice(lua, text_between(matcher, capture->start, capture->end));
    }
}

int matcher_push_captures(const struct matcher *matcher, unsigned least, size_t start)
{
    unsigned count = MAX(matcher->state.count, least);
    luaL_checkstack(matcher->lua, (int)count, "too many captures");
    for (unsigned i = 0; i < count; i++) {
        matcher_push_capture(matcher, i, start);
    }
    return (int)count;
}
