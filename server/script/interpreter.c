#include "server/script/interpreter.h"

#include <openssl/sha.h>
#include <stdio.h>

/* Only a running script can be refused: anywhere else a Lua error would have no handler. */
static void *allocate_for_lua(void *context, void *block, size_t old_size, size_t size)
{
    struct interpreter *interpreter = context;
    size_t bytes = interpreter->bytes - old_size + size;
    if (size > old_size && interpreter->run != NULL &&
        bytes > (size_t)interpreter->node->config->script_max_bytes) {
        return NULL;
    }
    interpreter->bytes = bytes;
    if (size == 0) {
        free(block);
        return NULL;
    }
    return reallocate(block, size);
}

struct interpreter *interpreter_new(struct node *node)
{
    struct interpreter *interpreter = NEW(struct interpreter);
    interpreter->node = node;
    interpreter->random = random_stream(host_entropy(node->host), "scripts");
    interpreter->client = client_new_internal(node);
    interpreter->client->is_authenticated = true;
    lua_State *lua = interpreter->lua = lua_newstate(allocate_for_lua, interpreter);
    sandbox_open(lua);
    lua_newtable(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, COMPILED_SCRIPTS);
    lua_newtable(lua);
    lua_setfield(lua, LUA_REGISTRYINDEX, READ_ONLY_SCRIPTS);
    return interpreter;
}

void interpreter_free(struct interpreter *interpreter)
{
    if (interpreter != NULL) {
        lua_close(interpreter->lua);
        client_free(interpreter->client);
        ARRAY_FREE(&interpreter->args);
        resp_value_free(&interpreter->reply);
        buffer_free(&interpreter->scratch);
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
