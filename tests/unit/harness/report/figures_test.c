#include <criterion/criterion.h>

#include "base/clock.h"
#include "harness/report/figures.h"

static struct history history;
static struct buffer text;

static void begin(void)
{
    history_add_node(&history, SLICE("a"), NULL);
}

static void forget(void)
{
    history_free(&history);
    buffer_free(&text);
}

TestSuite(figures, .init = begin, .fini = forget);

/* One every 100 ms, of 2,000 keys that take 1 KiB each. */
static struct history_sample *sample(int64_t reaped, int64_t dead)
{
    int64_t time = (int64_t)history.samples.count * 100 * MILLISECOND;
    history_add_sample(&history, &(struct history_sample){.start = time,
                                                          .end = time,
                                                          .keys = 2000 - reaped,
                                                          .memory = (2000 - reaped) * 1024,
                                                          .memory_peak = -1,
                                                          .expired_keys = reaped,
                                                          .expired_held = dead});
    return ARRAY_LAST(&history.samples);
}

static void samples(const int64_t *reaped, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sample(reaped[i], -1);
    }
}

static const char *shown(enum figure figure)
{
    struct figures figures = figures_of(&history, 0, INT64_MIN);
    buffer_clear(&text);
    figure_describe(&text, &figures, figure);
    return buffer_text(&text);
}

Test(figures, a_peak_between_samples_is_bounded_and_not_understated)
{
    sample(0, 0);
    sample(900, 100);
    sample(1000, 0);
    cr_expect_str_eq(shown(FIGURE_HELD_PEAK), "100 to 1,000");
    cr_expect_str_eq(shown(FIGURE_KEYS_PEAK), "≥ 2,000");
    cr_expect_str_eq(shown(FIGURE_MEMORY_PEAK), "≥ 1.95 MiB");
    sample(1000, 0)->memory_peak = 3 * MIB;
    cr_expect_str_eq(shown(FIGURE_MEMORY_PEAK), "3 MiB");
    sample(1000, 0)->is_replica = true;
    cr_expect_str_eq(shown(FIGURE_HELD_PEAK), "≥ 100");
}

Test(figures, freeing_is_timed_from_the_step_of_the_clock)
{
    history_add_event(&history, &(struct history_event){.kind = EVENT_CLOCK, .start = 150000});
    sample(0, 0);
    sample(0, 0);
    sample(100, 900);
    sample(940, 60);
    cr_expect_str_eq(shown(FIGURE_FREED), "≥ 150 ms (not by the end)");
    sample(960, 40);
    sample(1000, 0);
    cr_expect_str_eq(shown(FIGURE_FREED), "150 ms to 250 ms");
}

Test(figures, without_a_count_of_dead_keys_freeing_spans_the_lulls_and_must_have_stopped)
{
    static const int64_t reaped[] = {0, 1, 2, 200, 200, 600, 1000};
    samples(reaped, COUNT_OF(reaped));
    cr_expect_str_eq(shown(FIGURE_FREED), "≥ 300 ms (not by the end)");
    sample(1000, -1);
    cr_expect_str_eq(shown(FIGURE_FREED), "200 ms to 400 ms");
    cr_expect_str_eq(shown(FIGURE_HELD_PEAK), "-");
    struct history_sample *flushed = sample(1000, -1);
    flushed->keys = flushed->memory = 0;
    cr_expect_str_eq(shown(FIGURE_FREED), "200 ms to 400 ms");
}

Test(figures, memory_that_rose_and_fell_between_two_samples_counts)
{
    sample(0, 0)->memory = 0;
    sample(1000, 0)->memory_peak = 2000 * 1024;
    sample(1000, 0)->memory -= 100;
    cr_expect_str_eq(shown(FIGURE_FREED), "0 us to 100 ms");
}

Test(figures, a_few_keys_are_no_mass_expiry)
{
    static const int64_t reaped[] = {0, 9, 9};
    samples(reaped, COUNT_OF(reaped));
    cr_expect_str_eq(shown(FIGURE_FREED), "-");
}
