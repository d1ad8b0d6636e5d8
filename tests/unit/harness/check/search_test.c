/* Holds the search against trying every order, with a model of strings that is this file's own. */
#include "base/random.h"
#include "tests/unit/harness/check/histories.h"

enum {
    MOST_OPERATIONS = 10,
    KEYS = 2,
    ABSENT = -1,
    NO_REPLY = -2,
};

enum kind {
    GET,
    SET,
    SET_NX,
    DEL,
    INCR,
    MSET,
    COPY
};

struct operation {
    enum kind kind;
    int key;
    int value;
    int client;
    int start;
    int end;
    int reply;
};

struct trial {
    struct operation operations[MOST_OPERATIONS];
    int count;
};

static int execute(const struct operation *operation, int *values)
{
    int *value = &values[operation->key];
    int *other = &values[!operation->key];
    int before = *value;
    switch (operation->kind) {
    case GET:
        return before;
    case SET:
        *value = operation->value;
        return 1;
    case SET_NX:
        *value = before == ABSENT ? operation->value : before;
        return before == ABSENT;
    case DEL:
        *value = ABSENT;
        return before != ABSENT;
    case INCR:
        return *value = MAX(before, 0) + 1;
    case MSET:
        *value = *other = operation->value;
        return 1;
    case COPY:
        *other = before != ABSENT ? before : *other;
        return before != ABSENT;
    }
    return 0;
}

static bool must_precede(const struct operation *a, const struct operation *b)
{
    return a->reply != NO_REPLY && (a->end < b->start || (a->client == b->client && a < b));
}

static bool has_order(const struct trial *trial, unsigned done, const int *values)
{
    bool is_complete = true;
    for (int i = 0; i < trial->count; i++) {
        const struct operation *next = &trial->operations[i];
        bool is_ready = !(done >> i & 1);
        is_complete &= !is_ready || next->reply == NO_REPLY;
        for (int j = 0; j < trial->count && is_ready; j++) {
            is_ready = (done >> j & 1) || !must_precede(&trial->operations[j], next);
        }
        int after[KEYS] = {values[0], values[1]};
        int reply = execute(next, after);
        if (is_ready && (next->reply == NO_REPLY || next->reply == reply) &&
            has_order(trial, done | 1U << i, after)) {
            return true;
        }
    }
    return is_complete;
}

struct shape {
    enum kind last_kind;
    int keys;
    int reach; /* of an operation to either side of its moment; those are 10 apart */
    int clients;
    bool keeps_versions;
};

/* A sound run, in which one reply is then changed half the time. */
static struct trial draw(struct random *random, const struct shape *shape)
{
    struct trial trial = {.count = (int)random_between(random, 5, MOST_OPERATIONS)};
    int values[KEYS] = {ABSENT, ABSENT};
    int starts[MOST_OPERATIONS] = {0};
    for (int i = 0; i < trial.count; i++) {
        struct operation *operation = &trial.operations[i];
        *operation = (struct operation){
            .kind = random_chance(random, 0.3)
                        ? GET
                        : (enum kind)random_below(random, shape->last_kind + 1),
            .key = (int)random_below(random, shape->keys),
            .value = (int)random_between(random, 1, 4),
            .client = shape->clients == 0 ? i : (int)random_below(random, shape->clients),
            .start = 1000 + 10 * i - (int)random_below(random, shape->reach),
            .end = 1000 + 10 * i + (int)random_below(random, shape->reach)};
        operation->start = starts[operation->client] =
            MAX(operation->start, starts[operation->client]);
        bool is_lost = shape->clients == 0 && random_chance(random, 0.1);
        int reply = is_lost && random_chance(random, 0.5) ? 0 : execute(operation, values);
        operation->reply = is_lost ? NO_REPLY : reply;
    }
    struct operation *changed = &trial.operations[random_below(random, trial.count)];
    if (random_chance(random, 0.7) && changed->reply != NO_REPLY) {
        bool is_number = changed->kind == GET || changed->kind == INCR;
        bool is_flag = changed->kind != SET && changed->kind != MSET;
        changed->reply = is_number ? (int)random_between(random, 1, 4) : changed->reply ^ is_flag;
    }
    return trial;
}

static void write_operation(struct buffer *out, const struct operation *operation)
{
    int key = operation->key;
    int value = operation->value;
    buffer_printf(out, "{'client':%d,'node':'a','start':%d,'command':[", operation->client,
                  operation->start);
    if (operation->kind == MSET) {
        buffer_printf(out, "'MSET','k0','%d','k1','%d']", value, value);
    } else if (operation->kind == COPY) {
        buffer_printf(out, "'COPY','k%d','k%d','REPLACE']", key, !key);
    } else if (operation->kind == SET || operation->kind == SET_NX) {
        buffer_printf(out, "'%s','k%d','%d']", operation->kind == SET ? "SET" : "SETNX", key,
                      value);
    } else {
        static const char *const names[] = {[GET] = "GET", [DEL] = "DEL", [INCR] = "INCR"};
        buffer_printf(out, "'%s','k%d']", names[operation->kind], key);
    }
    if (operation->reply != NO_REPLY) {
        buffer_printf(out, ",'end':%d,'reply':", operation->end);
        if (operation->kind == SET || operation->kind == MSET) {
            buffer_append_text(out, "'OK'");
        } else if (operation->reply == ABSENT) {
            buffer_append_text(out, "null");
        } else {
            buffer_printf(out, operation->kind == GET ? "'%d'" : "%d", operation->reply);
        }
    }
    buffer_append_text(out, "}\n");
}

/* No sound history is ever flagged, and at least that share of the others is. */
static void compare(int percent, struct shape shape)
{
    struct random random = random_stream(1, "histories");
    int unsound = 0;
    int caught = 0;
    for (int round = 0; round < 1500; round++) {
        struct trial trial = draw(&random, &shape);
        struct buffer lines = {0};
        buffer_append_text(&lines, shape.keeps_versions ? EVENT(start, b, 1, "") : "");
        for (int i = 0; i < trial.count; i++) {
            write_operation(&lines, &trial.operations[i]);
        }
        bool is_sound = has_order(&trial, 0, (int[KEYS]){ABSENT, ABSENT});
        struct judgement judgement = judge_lines(buffer_text(&lines), NULL);
        bool is_flagged = judgement.verdict > VERDICT_PASS;
        cr_assert(!is_sound || !is_flagged, "a false alarm in:\n%s", buffer_text(&lines));
        cr_assert(is_sound || is_flagged || percent < 100, "missed:\n%s", buffer_text(&lines));
        unsound += !is_sound;
        caught += is_flagged;
        judgement_free(&judgement);
        buffer_free(&lines);
    }
    cr_assert_gt(unsound, 50);
    cr_assert_geq(caught * 100, unsound * percent, "%d of %d", caught, unsound);
}

Test(search, agrees_with_brute_force_on_one_key)
{
    compare(100, (struct shape){INCR, .keys = 1, .reach = 25});
    compare(100, (struct shape){INCR, .keys = 1, .reach = 25, .keeps_versions = true});
}

Test(search, agrees_with_brute_force_on_a_crowded_key)
{
    compare(100, (struct shape){SET, .keys = 1, .reach = 150});
    compare(100, (struct shape){INCR, .keys = 1, .reach = 150});
}

/* A write that nobody saw may be placed after a read that its connection sent later. */
Test(search, keeps_a_pipeline_in_order)
{
    compare(98, (struct shape){SET, .keys = 1, .reach = 60, .clients = 2});
    compare(98, (struct shape){INCR, .keys = 1, .reach = 60, .clients = 3});
}

/* It forgets how two keys' values go together once no open operation has both. */
Test(search, catches_nearly_all_that_brute_force_does_across_keys)
{
    compare(98, (struct shape){COPY, .keys = KEYS, .reach = 25});
}

#define THRICE(lines) lines lines lines

Test(search, ends_though_many_unanswered_writes_go_on_counting)
{
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL,
                 PAIR THRICE(LOST(1, a, "'SET','k','0','NX','PX','1300'", 10)
                                 LOST(2, a, "'INCR','k'", 20) LOST(3, a, "'INCRBY','k','4'", 30)
                                     LOST(4, a, "'SET','k','0','NX','PX','1300'", 900)
                                         LOST(5, a, "'INCR','k'", 950)) GET(a, 9000, "null"));
}

static struct judgement judge_pipeline(int length, int wrong_at)
{
    struct buffer lines = {0};
    buffer_append_text(&lines, SET(a, 1, 0));
    for (int i = 1; i <= length; i++) {
        buffer_printf(
            &lines,
            "{'client':2,'node':'a','command':['INCR','k'],'start':2000,'end':3000,'reply':%d}\n",
            i + (i == wrong_at));
    }
    struct check_options options = {.max_steps = 100 * (uint64_t)length, .max_memory = MIB};
    struct judgement judgement = judge_lines(buffer_text(&lines), &options);
    buffer_free(&lines);
    return judgement;
}

Test(search, takes_a_few_steps_for_each_command_of_a_long_pipeline)
{
    struct judgement sound = judge_pipeline(5000, 0);
    struct judgement unsound = judge_pipeline(5000, 4000);
    cr_assert_eq(sound.verdict, VERDICT_PASS);
    cr_assert_eq(unsound.verdict, VERDICT_VIOLATION);
    judgement_free(&sound);
    judgement_free(&unsound);
}

#define APPEND(client) LOST(client, a, "'APPEND','k','" #client "'", client)
#define PILED_UP PAIR SET(a, 5, v) APPEND(11) APPEND(12) APPEND(13) APPEND(14) APPEND(15) APPEND(16)

Test(search, lets_unanswered_writes_that_piled_up_run_in_any_order)
{
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL,
                 PILED_UP GET(a, 99, "'v111213141516'"));
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_PASS, NULL,
                 PILED_UP GET(a, 99, "'v161514131211'"));
    assert_check(CHECK_NOT_LINEARIZABLE, VERDICT_VIOLATION, "GET k",
                 PILED_UP GET(a, 99, "'v1111'"));
}
