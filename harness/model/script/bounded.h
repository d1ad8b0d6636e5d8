/*
 * Stand-ins for the library functions that can crash, or run for long where no hook counts their
 * steps. Each has the library's own function as its upvalue, and gives up past a bound.
 */
#pragma once

#include <lua.h>

/* Calls the upvalue with all the arguments. */
int bounded_pass_on(lua_State *lua);

int bounded_unpack(lua_State *lua);
int bounded_tohex(lua_State *lua);
int bounded_rep(lua_State *lua);
int bounded_insert(lua_State *lua);
int bounded_find(lua_State *lua);
/* For every function that takes a text and then a pattern. */
int bounded_match(lua_State *lua);
