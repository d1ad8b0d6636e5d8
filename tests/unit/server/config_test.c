#include "tests/support/rig.h"

RIG_SUITE(config);

static bool start_from(const char *text)
{
    sim_put_file(rig.nodes[A].machine, "/redis.conf", slice_of(text));
    return rig_try_start(A, "/redis.conf");
}

Test(config, a_file_as_people_save_it_gives_the_same_settings)
{
    static const char *const spellings[] = {
        "maxmemory 1mb\nhz 20\n",
        "\xef\xbb\xbfmaxmemory 1MB\r\n\r\n# note\r\nHZ\t\"20\"",
        "# old Mac\r  maxmemory   1024kb  \rhz '20'\r",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        cr_assert(start_from(spellings[i]), "%s", rig.nodes[A].failure.message);
        expect(on(A), "CONFIG GET hz maxmemory", "[hz, 20, maxmemory, 1048576]");
        rig_kill(A, SIM_KILL);
    }
}

Test(config, a_bad_line_is_refused_with_its_place_and_cause)
{
    static const char *const cases[][2] = {
        {"\nmaxmemroy 1mb",
         "/redis.conf:2: unknown directive 'maxmemroy'; did you mean 'maxmemory'?"},
        {"hz ten", "/redis.conf:1: hz: argument couldn't be parsed into an integer"},
        {"hz 10 # often", "a comment needs a line of its own"},
        {"dir \"/data", "a quote is not closed"},
        {"dbfilename ../x.rdb", "not a path"},
        {"cluster-enabled yes", "does not support Cluster"},
        {"replica-ignore-maxmemory no", "does not support eviction on replicas"},
        {"maxmemory-clients 5%", "does not support evicting clients"},
        {"aclfile /etc/users.acl", "does not support ACL users"},
        {"loadmodule x.so", "does not support modules"},
        {"include /redis.conf", "does a file include itself?"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert_not(start_from(cases[i][0]), "%s", cases[i][0]);
        assert_contains(rig.nodes[A].failure.message, cases[i][1]);
    }
}

Test(config, a_directive_with_no_effect_gets_one_warning)
{
    cr_assert(start_from("io-threads 4\nio-threads 2\ncluster-enabled no\n"));
    const char *warning = strstr(sim_log(rig.nodes[A].machine), "'io-threads' has no effect");
    cr_assert(warning != NULL && strstr(warning + 1, "'io-threads'") == NULL);
}

Test(config, save_lines_add_up)
{
    rig_start(A, "--save 900 1 --save '300 10'");
    expect(on(A), "CONFIG GET save", "[save, 900 1 300 10]");
    expect(on(A), "CONFIG SET save '5 5'", "OK");
    expect(on(A), "CONFIG GET save", "[save, 5 5]");
}

Test(config, set_changes_all_or_nothing)
{
    rig_start(A, "");
    rig_start(B, "");
    assert_contains(ask(on(A), "CONFIG SET hz 50 maxmemory lots"), "'maxmemory'");
    assert_contains(ask(on(A), "CONFIG SET hz 50 port 7001"), "'port'");
    expect(rig_connect(A), "CONFIG GET hz port", "[port, 7000, hz, 10]");
}

Test(config, rewrite_keeps_comments_and_the_role)
{
    cr_assert(start_from("# mine\nhz 20\ntcp-keepalive 300\nhz 30\n"));
    expect(on(A), "CONFIG SET hz 40 masterauth \"two words\\n\"", "OK");
    expect(on(A), "REPLICAOF " AT_B, "OK");
    expect(on(A), "CONFIG REWRITE", "OK");
    struct slice file;
    sim_get_file(rig.nodes[A].machine, "/redis.conf", &file);
    cr_assert(slice_starts_with(file, "# mine\nhz 40\ntcp-keepalive 300\n"));
    rig_restart(A, SIM_POWER_LOSS_WORST);
    expect(on(A), "CONFIG GET masterauth", "[masterauth, two words\n]");
    expect_info(A, "master_port", "7001");
}
