#include "server/script/interpreter.h"

#include <openssl/sha.h>
#include <stdio.h>

#include "server/script/limits.h"

struct interpreter *interpreter_new(struct node *node)
{
    struct interpreter *interpreter = NEW(struct interpreter);
    interpreter->node = node;
    interpreter->random = random_stream(host_entropy(node->host), "scripts");
    interpreter->client = client_new_internal(node);
    interpreter->client->is_authenticated = true;
    lua_State *lua = interpreter->lua = lua_newstate(limits_allocate, interpreter);
    lua_atpanic(lua, limits_panic);
    sandbox_open(lua);
    lua_newtable(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, COMPILED_SCRIPTS);
    lua_newtable(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, LOADED_SCRIPTS);
    return interpreter;
}

void interpreter_free(struct interpreter *interpreter)
{
    if (interpreter != NULL) {
        lua_close(interpreter->lua);
        client_free(interpreter->client);
        ARRAY_FREE(&interpreter->args);
        free(interpreter);
    }
}

struct interpreter *interpreter_of(lua_State *lua)
{
    void *context;
    lua_getallocf(lua, &context);
    return context;
}

struct script_name script_name_of(struct slice text)
{
    unsigned char digest[SHA_DIGEST_LENGTH];
    struct script_name name;
    SHA1((const unsigned char *)text.data, text.length, digest);
    for (size_t i = 0; i < sizeof digest; i++) {
        snprintf(name.text + 2 * i, 3, "%02x", digest[i]);
    }
    return name;
}
