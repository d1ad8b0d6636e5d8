#include "harness/workload/generator.h"

#include "base/contract.h"
#include "harness/workload/arguments.h"
#include "harness/workload/lua_script.h"

#define STRAY_CHANCE 0.06 /* of a key, a database or a command that does not suit the turn */

enum {
    KEYS_OF_A_GROUP = 3,
    MOST_GROUPS = 3,
    DATABASES = 3,
    MOST_DRAWS = 20, /* for a command that the servers have */
    TYPE_COUNT = MODEL_STREAM + 1,
    USUAL_WEIGHT = 4,
    FAVOUR = 5,
    MOST_CALLS = 3, /* in a script */
};

enum sort {
    SORT_READ,
    SORT_WRITE,
    SORT_BLOCK,
    SORT_EXPIRE,
    SORT_COUNT,
};

/* Each command as often as its weight. */
typedef ARRAY(const struct model_command *) command_tickets;

struct generator {
    struct key_group groups[MOST_GROUPS];
    size_t group_count;
    int database_count;
    const struct availability *availability;
    bool has_type[TYPE_COUNT]; /* whether the servers do */
    command_tickets tickets[TYPE_COUNT][SORT_COUNT];
    struct turn_command call; /* scratch space */
};

/* How to add to a key of each type, with a choice of commands, and how to read it whole. */
static const struct {
    const char *fill;
    const char *show;
} basics[TYPE_COUNT] = {
    [MODEL_STRING] = {"SET key value", "GET $last"},
    [MODEL_HASH] = {"HSET key field value [field value ...]", "HGETALL $last"},
    [MODEL_LIST] = {"RPUSH key element [element ...]", "LRANGE $last 0 -1"},
    [MODEL_SET] = {"SADD key member [member ...]", "SMEMBERS $last"},
    [MODEL_SORTED_SET] = {"ZADD key score member [score member ...]",
                          "ZRANGE $last 0 -1 WITHSCORES"},
    [MODEL_STREAM] =
        {"XADD key id field value|XADD key id field value|XGROUP CREATE key group 0 MKSTREAM|"
         "XREADGROUP GROUP group consumer STREAMS key unread-or-id",
         "XRANGE $last - +"},
};

struct slice generator_show(enum model_type type)
{
    return slice_of(type == MODEL_ANY_TYPE ? "DUMP $last" : basics[type].show);
}

/* Scripts and transactions are moves of their own. PFCOUNT changes a value on a replica alone, and
 * RESTORE-ASKING is for a Cluster. */
bool generator_draws(const struct model_command *command)
{
    return (command->flags & (MODEL_NO_DATA | MODEL_SCRIPT)) == 0 && arguments_are_known(command) &&
           !slice_is_among(slice_of(command->name), "pfcount restore-asking");
}

static void add_tickets(command_tickets *tickets, const struct model_command *command, int weight)
{
    for (int i = 0; i < weight; i++) {
        ARRAY_PUSH(tickets, command);
    }
}

static void add_command(struct generator *self, const struct model_command *command, int weight)
{
    enum sort sort = command->flags & MODEL_WRITES ? SORT_WRITE : SORT_READ;
    bool only_expires = slice_is_among(slice_of(command->name),
                                       "expire pexpire pexpireat hexpire hpexpire hpexpireat");
    for (int type = MODEL_STRING; type < TYPE_COUNT; type++) {
        if (command->type != MODEL_ANY_TYPE && (int)command->type != type) {
            continue;
        }
        add_tickets(&self->tickets[type][command->flags & MODEL_BLOCKS ? SORT_BLOCK : sort],
                    command, weight);
        add_tickets(&self->tickets[type][SORT_EXPIRE], command,
                    only_expires ? 1 + (command->type != MODEL_ANY_TYPE) : 0);
    }
}

/* A flush wipes out the evidence of other bugs, so most workloads have none. A command that the
 * model cannot run hides some too. */
static int draw_weight(const struct model_command *command, struct random *random, bool flushes)
{
    if ((command->flags & MODEL_DATABASE) && (command->flags & MODEL_WRITES)) {
        return flushes;
    }
    if (command->run == NULL && command->type != MODEL_STREAM) {
        return 1;
    }
    return USUAL_WEIGHT * (random_chance(random, 0.25) ? FAVOUR : 1);
}

static void draw_groups(struct generator *self, size_t keys, struct random *random)
{
    /* Strings and hashes have the most ways to expire. */
    static const enum model_type types[] = {MODEL_STRING,     MODEL_STRING, MODEL_HASH,
                                            MODEL_HASH,       MODEL_LIST,   MODEL_SET,
                                            MODEL_SORTED_SET, MODEL_STREAM};
    self->group_count = MIN(MAX(keys / KEYS_OF_A_GROUP, 1), MOST_GROUPS);
    for (struct key_group *group = self->groups; group < self->groups + self->group_count;
         group++) {
        do {
            group->type = types[random_below(random, COUNT_OF(types))];
        } while (!self->has_type[group->type]);
        group->db = (int)random_between(random, 0, self->database_count - 1);
        group->is_uniform = random_chance(random, 0.3);
    }
}

struct generator *generator_new(size_t keys, struct random random,
                                const struct availability *availability)
{
    struct generator *self = NEW(struct generator);
    self->availability = availability;
    self->database_count = availability_allows(availability, &SLICE("SELECT"), 1) ? DATABASES : 1;
    bool flushes = random_chance(&random, 0.3);
    for (size_t i = 0; i < model_command_count(); i++) {
        const struct model_command *command = model_command_at(i);
        int weight = draw_weight(command, &random, flushes);
        if (generator_draws(command) && availability_has(availability, command)) {
            add_command(self, command, weight);
            self->has_type[command->type] = true;
        }
    }
    draw_groups(self, keys, &random);
    return self;
}

void generator_free(struct generator *generator)
{
    if (generator == NULL) {
        return;
    }
    for (size_t i = 0; i < generator->group_count; i++) {
        buffer_free(&generator->groups[i].payload);
    }
    for (int type = 0; type < TYPE_COUNT; type++) {
        for (int sort = 0; sort < SORT_COUNT; sort++) {
            ARRAY_FREE(&generator->tickets[type][sort]);
        }
    }
    buffer_free(&generator->call.storage);
    free(generator);
}

struct key_group *generator_group(const struct turn *turn)
{
    return &turn->generator->groups[turn->target.slot % turn->generator->group_count];
}

int generator_database_count(const struct turn *turn)
{
    return turn->generator->database_count;
}

/* Now and then another, where MOVE, COPY and SWAPDB have put keys. */
int generator_database(const struct turn *turn)
{
    return random_chance(turn->random, 2 * STRAY_CHANCE)
               ? (int)random_between(turn->random, 0, generator_database_count(turn) - 1)
               : generator_group(turn)->db;
}

int64_t generator_peer(const struct turn *turn)
{
    const struct key_pool *pool = turn->pool;
    size_t stride = random_chance(turn->random, STRAY_CHANCE) ? 1 : turn->generator->group_count;
    size_t first = turn->target.slot % stride;
    size_t peers = (pool->count - first + stride - 1) / stride;
    return pool->slots[first + stride * random_below(turn->random, peers)].number;
}

static void spell_drawn(struct turn *turn, enum sort sort, struct turn_command *out)
{
    const struct generator *self = turn->generator;
    const struct key_group *group =
        random_chance(turn->random, STRAY_CHANCE)
            ? &self->groups[random_below(turn->random, self->group_count)]
            : generator_group(turn);
    const command_tickets *tickets = &self->tickets[group->type][sort];
    /* Not every type has commands that block. */
    tickets = tickets->count > 0 ? tickets : &self->tickets[group->type][SORT_WRITE];
    int draws = 0;
    do {
        const struct model_command *command =
            tickets->items[random_below(turn->random, tickets->count)];
        struct terms terms;
        syntax_draw(&terms, command->syntax, turn->random);
        arguments_spell(turn, command, &terms, out);
    } while (++draws < MOST_DRAWS &&
             !availability_allows(self->availability, out->args, out->count));
}

static void spell_fill(struct turn *turn, struct turn_command *out)
{
    struct terms terms;
    syntax_draw(&terms, basics[generator_group(turn)->type].fill, turn->random);
    const struct model_command *command = model_command_find(terms.items, terms.count);
    size_t name_length = strchr(command->name, '|') != NULL ? 2 : 1;
    terms.count -= name_length;
    memmove(terms.items, terms.items + name_length, terms.count * sizeof *terms.items);
    arguments_spell(turn, command, &terms, out);
}

static void spell_select(int db, struct turn_command *out)
{
    turn_command_begin(out);
    turn_command_add(out, SLICE("SELECT"));
    buffer_printf(&out->storage, "%d", db);
    turn_command_end_word(out);
    turn_command_finish(out);
}

static void spell_script(struct turn *turn, bool writes, struct turn_command *out)
{
    struct lua_script script = {0};
    for (int64_t calls = random_between(turn->random, 1, MOST_CALLS); calls > 0; calls--) {
        bool is_write = writes && random_chance(turn->random, 0.7);
        /* The checks can follow a script furthest if each call names a key. */
        do {
            spell_drawn(turn, is_write ? SORT_WRITE : SORT_READ, &turn->generator->call);
        } while (turn->generator->call.keys == 0);
        lua_script_add_call(&script, &turn->generator->call, random_chance(turn->random, 0.7));
    }
    lua_script_finish(&script, writes ? SLICE("EVAL") : SLICE("EVAL_RO"), out);
}

void generator_spell(struct turn *turn, struct slice request, struct turn_command *command)
{
    static const char *const sorts[SORT_COUNT] = {"@read", "@write", "@block", "@expire"};
    for (enum sort sort = 0; sort < SORT_COUNT; sort++) {
        if (slice_is(request, sorts[sort])) {
            spell_drawn(turn, sort, command);
            return;
        }
    }
    if (slice_is(request, "@fill")) {
        spell_fill(turn, command);
    } else if (slice_is_among(request, "@script @read-script")) {
        spell_script(turn, slice_is(request, "@script"), command);
    } else if (slice_is(request, "@show")) {
        turn_spell(turn, generator_show(generator_group(turn)->type), command);
    } else if (slice_is(request, "@follow")) {
        spell_select(turn->last.db, command);
    } else {
        REQUIRE(slice_is(request, "@elsewhere"));
        spell_select((turn->last.db + 1) % generator_database_count(turn), command);
    }
}
