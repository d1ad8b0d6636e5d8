/* Turns answers into Lua values and back, as a server does for a script that speaks RESP2. */
#include <math.h>
#include <stdio.h>

#include "base/number.h"
#include "harness/model/script/session.h"

/* Before Redis 7.2, a number was spelled with 17 digits. Since then, with as few as will do. */
void conversion_push_number_text(lua_State *lua, double number)
{
    struct script_session *session = session_of(lua);
    char few[NUMBER_TEXT_SIZE];
    char all[NUMBER_TEXT_SIZE];
    struct slice text = format_double(few, number);
    if (number != trunc(number) || fabs(number) >= 1e17) {
        snprintf(all, sizeof all, "%.17g", number);
        if (!session->has_spelling && !slice_is(text, all)) {
            session->has_spelling = true;
            session->spells_all_digits = session_choose(lua, 2);
        }
        text = session->spells_all_digits ? slice_of(all) : text;
    }
    lua_push_slice(lua, text);
}

void conversion_push_tagged(lua_State *lua, const char *tag, struct slice text)
{
    lua_createtable(lua, 0, 1);
    lua_push_slice(lua, text);
    lua_setfield(lua, -2, tag);
}

static void push_items(lua_State *lua, const struct answer *list)
{
    size_t group = list->shape & ANSWER_PAIRS ? 2 : 1;
    size_t count = list->count / group;
    lua_createtable(lua, (int)list->count, 0);
    for (size_t i = 0; i < count; i++) {
        struct answer *first =
            &list->items[group *
                         (list->shape & ANSWER_UNORDERED ? session_order(lua, i, count) : i)];
        if (list->shape & ANSWER_NESTED) {
            push_items(lua, &(struct answer){.kind = ANSWER_LIST, .items = first, .count = group});
            lua_rawseti(lua, -2, (int)i + 1);
            continue;
        }
        for (size_t j = 0; j < group; j++) {
            conversion_push_answer(lua, first + j);
            lua_rawseti(lua, -2, (int)(i * group + j) + 1);
        }
    }
    if (list->shape & ANSWER_UNORDERED) {
        session_push_unordered(lua);
        lua_pushvalue(lua, -2);
        lua_pushinteger(lua, list->shape);
        lua_rawset(lua, -3);
        lua_pop(lua, 1);
    }
}

/* Whether -0 keeps its sign depends on the server, and on the encoding of the sorted set. */
static double stored_score(lua_State *lua, double score)
{
    return score == 0 && signbit(score) && session_choose(lua, 2) ? 0 : score;
}

void conversion_push_answer(lua_State *lua, const struct answer *answer)
{
    luaL_checkstack(lua, LUA_MINSTACK, "reply");
    switch (answer->kind) {
    case ANSWER_NIL:
        lua_pushboolean(lua, false);
        break;
    case ANSWER_STATUS:
    case ANSWER_ERROR:
        conversion_push_tagged(lua, answer->kind == ANSWER_ERROR ? "err" : "ok", answer->text);
        break;
    case ANSWER_INTEGER:
        lua_pushnumber(lua, (lua_Number)answer->integer);
        break;
    case ANSWER_BULK:
        lua_push_slice(lua, answer->text);
        break;
    case ANSWER_SCORE:
        conversion_push_number_text(lua, stored_score(lua, answer->score));
        break;
    case ANSWER_LIST:
        push_items(lua, answer);
        break;
    default:
        session_give_up(lua);
    }
}

static struct answer text_on_top(lua_State *lua, enum answer_kind kind)
{
    struct pool *scratch = session_of(lua)->run->scratch;
    session_spend(lua, lua_objlen(lua, -1) / sizeof(uint64_t));
    return (struct answer){.kind = kind, .text = pool_copy(scratch, lua_slice(lua, -1))};
}

static bool is_tagged(lua_State *lua, const char *tag, enum answer_kind kind, struct answer *answer)
{
    lua_pushstring(lua, tag);
    lua_rawget(lua, -2);
    bool is_found = kind == ANSWER_UNKNOWN ? !lua_isnil(lua, -1) : lua_type(lua, -1) == LUA_TSTRING;
    if (is_found) {
        *answer = kind == ANSWER_UNKNOWN ? answer_of_kind(kind) : text_on_top(lua, kind);
    }
    lua_pop(lua, 1);
    return is_found;
}

static struct answer table_to_list(lua_State *lua, int depth)
{
    size_t count = 0;
    for (lua_rawgeti(lua, -1, 1); !lua_isnil(lua, -1); lua_rawgeti(lua, -1, (int)count + 1)) {
        lua_pop(lua, 1);
        count++;
    }
    lua_pop(lua, 1);
    /* A table that holds itself several times would otherwise take for ever. */
    session_spend(lua, count * sizeof(struct answer));
    struct answer list = answer_list(session_of(lua)->run->scratch, count, 0);
    bool is_all_text = true;
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(lua, -1, (int)i + 1);
        answer_add(&list, conversion_to_answer(lua, depth + 1));
        is_all_text &= list.items[i].kind == ANSWER_BULK;
        lua_pop(lua, 1);
    }
    session_push_unordered(lua);
    lua_pushvalue(lua, -2);
    lua_rawget(lua, -2);
    unsigned shape = (unsigned)lua_tointeger(lua, -1);
    list.shape = is_all_text && (!(shape & ANSWER_PAIRS) || count % 2 == 0) ? shape : 0;
    lua_pop(lua, 2);
    return list;
}

static struct answer table_to_answer(lua_State *lua, int depth)
{
    static const char *const resp3_tags[] = {"double", "map", "set", "big_number",
                                             "verbatim_string"};
    struct answer answer;
    if (depth == RESP_MAX_DEPTH) {
        session_give_up(lua);
    }
    luaL_checkstack(lua, LUA_MINSTACK, "reply");
    bool is_found = is_tagged(lua, "err", ANSWER_ERROR, &answer) ||
                    is_tagged(lua, "ok", ANSWER_STATUS, &answer);
    for (size_t i = 0; i < COUNT_OF(resp3_tags) && !is_found; i++) {
        is_found = is_tagged(lua, resp3_tags[i], ANSWER_UNKNOWN, &answer);
    }
    return is_found ? answer : table_to_list(lua, depth);
}

struct answer conversion_to_answer(lua_State *lua, int depth)
{
    switch (lua_type(lua, -1)) {
    case LUA_TSTRING:
        return text_on_top(lua, ANSWER_BULK);
    case LUA_TNUMBER:
        return fabs(lua_tonumber(lua, -1)) < 0x1p63 ? answer_integer((int64_t)lua_tonumber(lua, -1))
                                                    : answer_of_kind(ANSWER_UNKNOWN);
    case LUA_TBOOLEAN:
        return lua_toboolean(lua, -1) ? answer_integer(1) : answer_nil();
    case LUA_TTABLE:
        return table_to_answer(lua, depth);
    default:
        return session_is_unknown(lua, -1) ? answer_of_kind(ANSWER_UNKNOWN) : answer_nil();
    }
}
