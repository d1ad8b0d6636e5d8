#include <criterion/criterion.h>

#include "harness/report/rows.h"

Test(rows, short_of_room_the_keys_of_findings_and_the_latest_operations_stay)
{
    struct history history = {0};
    struct judgement judgement = {0};
    history_add_node(&history, SLICE("a"), NULL);
    history_add_client(&history, SLICE("c"));
    for (int64_t time = 0; time < 1000; time++) {
        char *key = time == 5 ? text_copy("lock") : text_format("key-%d", (int)time);
        struct slice args[] = {SLICE("MGET"), SLICE("other"), slice_of(key)};
        history_invoke(&history,
                       &(struct history_operation){.args = args, .count = 3, .start = time});
        free(key);
    }
    ARRAY_PUSH(&judgement.checks[CHECK_DOUBLE_LOCK].findings,
               (struct finding){.key = SLICE("lock")});
    struct rows rows = {.most_bytes = 5000};
    rows_choose(&rows, &(struct report){.history = &history, .judgement = &judgement});
    struct buffer out = {0};
    rows_write(&out, &rows);

    cr_expect(out.length < 5000 && rows.list.count > 50 && rows.list.count + rows.left_out == 1000);
    cr_expect_eq(rows.whole_from, (int64_t)rows.left_out + 1);
    cr_expect_not_null(strstr(buffer_text(&out), "\"MGET other lock\""));
    cr_expect(rows_key_index(&rows, SLICE("key-999")) > 0 &&
              rows_key_index(&rows, SLICE("key-6")) < 0);
    buffer_free(&out);
    rows_free(&rows);
    judgement_free(&judgement);
    history_free(&history);
}
