/*
 * A script's time and memory. Whatever may run long inside a script reports its work here, where
 * the script may be set aside or ended. It ends by a jump past every pcall, and its writes are then
 * undone. One whose writes are final goes on instead, or is held.
 */
#pragma once

#include "server/script/interpreter.h"

enum {
    BYTES_PER_WORK = 16 /* copied or compared in the time of an instruction */
};

void limits_begin(struct script_run *run);
void limits_end(const struct script_run *run);

/* These three do not return if the script must end, so the caller may hold nothing to free. */
void limits_check(lua_State *lua);
/* `work` is in Lua instructions, or their like. */
void limits_spend(lua_State *lua, size_t work);
/* Before building something of this size bit by bit. */
void limits_expect(lua_State *lua, size_t bytes);

/* As luaL_loadbuffer. It returns even if the script must end, and then its result is worthless. */
int limits_compile(lua_State *lua, struct slice text, const char *name);

/* Lua's allocator, and its handler for an error that nothing catches. */
void *limits_allocate(void *context, void *block, size_t old_size, size_t size);
int limits_panic(lua_State *lua);
