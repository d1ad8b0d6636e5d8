/* Every write command, replayed from its effects under another clock and other seeds. */
#include "tests/support/generator.h"
#include "tests/support/rig.h"

RIG_SUITE(effects);

enum {
    COMMANDS = 8000,
    MOST_COMMANDS = 60000,
};

/* A write that is not among those named, or NULL. */
static const struct command *first_without_effect(const char *effective)
{
    struct command_walk walk = {0};
    const struct command *command;
    do {
        command = command_walk_next(&walk);
    } while (command != NULL && (!(command->flags & COMMAND_WRITE) ||
                                 strstr(effective, textf(" %s ", command->name)) != NULL));
    return command;
}

Test(effects, of_every_write_give_the_same_data_and_deadlines_on_a_replica_and_from_the_aof)
{
    rig_set_clock(B, 3600 * SECOND);
    rig_set_clock(C, -3600 * SECOND);
    rig_start(A, "--appendonly yes --auto-aof-rewrite-percentage 0 --proto-max-bulk-len 1mb");
    rig_start(B, "--replicaof " AT_A " --hash-max-listpack-entries 0 --zset-max-listpack-entries 0 "
                 "--set-max-listpack-entries 0 --set-max-intset-entries 0");
    rig_start(C, "--replicaof " AT_A " --list-max-listpack-size 1");
    struct random random = random_stream(1, "effects");
    const char *effective = " ";
    const struct stream *stream = &rig.nodes[A].node->stream;
    /* At the end, a write that chance has not favoured is tried until it changes something. */
    const struct command *wanted = first_without_effect(effective);
    for (int i = 0; i < COMMANDS || wanted != NULL; i++) {
        cr_assert_lt(i, MOST_COMMANDS, "no generated %s ever changed anything", wanted->name);
        const struct command *command =
            i >= COMMANDS && i % 3 == 0 ? wanted : generator_pick(&random);
        const char *line = generator_draw(command, &random, true);
        uint64_t before = rig.nodes[A].node->changes - rig.nodes[A].node->stats.expired_keys;
        int64_t offset = stream_offset(stream);
        ask(on(A), "MULTI");
        ask(on(A), line);
        ask(on(A), "EXEC");
        if (rig.nodes[A].node->changes - rig.nodes[A].node->stats.expired_keys != before &&
            stream_offset(stream) != offset &&
            strstr(effective, textf(" %s ", command->name)) == NULL) {
            effective = textf("%s%s ", effective, command->name);
            wanted = first_without_effect(effective);
        }
        for (int replica = B; replica <= C; replica++) {
            rig_sync(replica, A);
            cr_assert(rig_same_data(A, replica), "a replica differs after %s", line);
        }
        for (const char *const *setup = generator_stream_setup; i % 200 == 0 && *setup != NULL;
             setup++) {
            ask(on(A), *setup);
        }
        if (i % 50 == 0) {
            ask(on(A), textf("DEBUG SET-ACTIVE-EXPIRE %d", random_chance(&random, 0.5)));
            rig_pass(random_between(&random, 0, 2 * SECOND));
        }
    }
    expect_info(A, "sync_full", "2");

    expect(on(A), "CLIENT PAUSE 100000 WRITE", "OK");
    rig_sync(B, A);
    rig_set_clock(A, 86400 * SECOND);
    expect(on(A), "DEBUG LOADAOF", "OK");
    cr_assert(rig_same_data(A, B));
}
