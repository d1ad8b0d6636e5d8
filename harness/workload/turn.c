#include "harness/workload/turn.h"

#include <openssl/sha.h>

#include "base/clock.h"
#include "base/contract.h"
#include "base/number.h"

enum {
    LONG_TTLS = 20
};

static void append_integer(struct buffer *out, int64_t number)
{
    char text[NUMBER_TEXT_SIZE];
    buffer_append(out, format_int64(text, number));
}

void turn_append_key(const struct turn *turn, int64_t number, struct buffer *out)
{
    buffer_append_text(out, turn->pool->prefix);
    buffer_append_byte(out, ':');
    append_integer(out, number);
    if (turn->pool->is_tagged) {
        buffer_printf(out, "{%s}", turn->pool->prefix);
    }
}

static void append_key(const struct turn *turn, struct buffer *out)
{
    turn_append_key(turn, turn->target.number, out);
}

static void append_last(const struct turn *turn, struct buffer *out)
{
    turn_append_key(turn, turn->last.number, out);
}

/* Steps to a neighbour that stays the same throughout the turn. */
static size_t neighbour(const struct turn *turn, size_t index, size_t count)
{
    return count == 1 ? index : (index + 1 + (size_t)turn->serial % (count - 1)) % count;
}

static void append_peer(const struct turn *turn, struct buffer *out)
{
    size_t slot = neighbour(turn, turn->target.slot, turn->pool->count);
    turn_append_key(turn, turn->pool->slots[slot].number, out);
}

static void append_field(const struct turn *turn, struct buffer *out)
{
    buffer_append_byte(out, 'f');
    append_integer(out, (int64_t)turn->target.field);
}

static void append_other(const struct turn *turn, struct buffer *out)
{
    buffer_append_byte(out, 'f');
    append_integer(out, (int64_t)neighbour(turn, turn->target.field, turn->pool->fields));
}

void turn_append_value(const struct turn *turn, struct buffer *out)
{
    buffer_append_byte(out, 'v');
    append_integer(out, turn->client);
    buffer_append_byte(out, '.');
    append_integer(out, turn->serial);
}

static void append_seen(const struct turn *turn, struct buffer *out)
{
    buffer_append(out, turn->seen);
}

static void append_token(const struct turn *turn, struct buffer *out)
{
    buffer_append(out, turn->token);
}

static void append_small(const struct turn *turn, struct buffer *out)
{
    append_integer(out, random_between(turn->random, 1, 9));
}

static void append_lifetime(const struct turn *turn, struct buffer *out, int64_t ttl_us)
{
    int64_t ttl_ms = MAX(ttl_us / MILLISECOND, 1);
    key_pool_expect(turn->pool, turn->target, turn->now + ttl_ms * MILLISECOND);
    append_integer(out, ttl_ms);
}

static void append_ttl(const struct turn *turn, struct buffer *out)
{
    append_lifetime(turn, out, turn->ttl_us / 2 + random_between(turn->random, 0, turn->ttl_us));
}

static void append_long(const struct turn *turn, struct buffer *out)
{
    append_lifetime(turn, out, turn->ttl_us * LONG_TTLS);
}

static void append_lease(const struct turn *turn, struct buffer *out)
{
    append_lifetime(turn, out, turn->ttl_us);
}

static void append_script(const struct turn *turn, struct buffer *out)
{
    buffer_append_text(out, turn->move->script);
}

static void append_digest(const struct turn *turn, struct buffer *out)
{
    unsigned char digest[SHA_DIGEST_LENGTH];
    SHA1((const unsigned char *)turn->move->script, strlen(turn->move->script), digest);
    for (size_t i = 0; i < sizeof digest; i++) {
        buffer_printf(out, "%02x", digest[i]);
    }
}

static const struct placeholder {
    const char *name;
    void (*append)(const struct turn *turn, struct buffer *out);
    bool is_ttl;
} placeholders[] = {
    {"$key", append_key, false},       {"$value", turn_append_value, false},
    {"$field", append_field, false},   {"$other", append_other, false},
    {"$ttl", append_ttl, true},        {"$lease", append_lease, true},
    {"$long", append_long, true},      {"$peer", append_peer, false},
    {"$seen", append_seen, false},     {"$token", append_token, false},
    {"$small", append_small, false},   {"$script", append_script, false},
    {"$digest", append_digest, false}, {"$last", append_last, false},
};

bool move_names_ttl(const struct move *move)
{
    for (size_t i = 0; i < COUNT_OF(placeholders); i++) {
        if (placeholders[i].is_ttl && strstr(move->commands, placeholders[i].name) != NULL) {
            return true;
        }
    }
    return false;
}

static const struct placeholder *find_placeholder(struct slice text)
{
    for (size_t i = 0; i < COUNT_OF(placeholders); i++) {
        if (slice_starts_with(text, placeholders[i].name)) {
            return &placeholders[i];
        }
    }
    UNREACHABLE();
}

static void spell_word(const struct turn *turn, struct slice word, struct buffer *out)
{
    while (word.length > 0) {
        if (*word.data == '$') {
            const struct placeholder *placeholder = find_placeholder(word);
            placeholder->append(turn, out);
            word = slice_skip(word, strlen(placeholder->name));
        } else {
            buffer_append_byte(out, *word.data);
            word = slice_skip(word, 1);
        }
    }
}

void turn_spell(const struct turn *turn, struct slice text, struct turn_command *command)
{
    turn_command_begin(command);
    while (text.length > 0) {
        spell_word(turn, slice_take_until(&text, ' '), &command->storage);
        turn_command_end_word(command);
    }
    turn_command_finish(command);
}

void turn_command_begin(struct turn_command *command)
{
    buffer_clear(&command->storage);
    command->count = command->ended = command->keys = 0;
}

void turn_command_end_word(struct turn_command *command)
{
    REQUIRE(command->count < TURN_MAX_WORDS);
    command->args[command->count++].length = command->storage.length - command->ended;
    command->ended = command->storage.length;
}

void turn_command_add(struct turn_command *command, struct slice word)
{
    buffer_append(&command->storage, word);
    turn_command_end_word(command);
}

/* The storage may have moved while it grew. */
void turn_command_finish(struct turn_command *command)
{
    const char *next = command->storage.data;
    for (size_t i = 0; i < command->count; i++) {
        command->args[i].data = next;
        next += command->args[i].length;
    }
}
