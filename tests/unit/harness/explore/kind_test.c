#include "harness/explore/kind.h"

#include <criterion/criterion.h>

static bool covers(const char *file, const char *symptom, const char *detail)
{
    known_kinds known = {0};
    struct error error;
    struct kind kind = kind_of(symptom, slice_of(detail));
    cr_assert(known_kinds_parse(&known, slice_of(file), &error), "%s", error.message);
    bool is_covered = known_kinds_cover(&known, &kind);
    ARRAY_FREE(&known);
    return is_covered;
}

Test(kind, a_line_with_a_detail_covers_that_kind_alone)
{
    cr_assert(covers("divergence (list)", "divergence", "list"));
    cr_assert_not(covers("divergence (list)", "divergence", "set"));
    cr_assert_not(covers("divergence (list)", "divergence", ""));
    cr_assert_not(covers("divergence (list)", "late-read", "list"));
}

Test(kind, a_symptom_covers_all_its_kinds)
{
    cr_assert(covers("a failed step", SYMPTOM_STEP, "sync"));
    cr_assert(covers("hang", SYMPTOM_HANG, ""));
    cr_assert_not(covers("# hang", SYMPTOM_HANG, ""));
}

Test(kind, a_file_may_be_saved_in_any_editor)
{
    cr_assert(covers("\xef\xbb\xbf  Divergence(list) \r\n\r\nhang", "divergence", "list"));
}

Test(kind, a_long_detail_with_brackets_is_read_back_as_it_was_shown)
{
    char detail[300] = "link.c:80: broken invariant: is_open(link) && ";
    memset(detail + strlen(detail), 'x', 200);
    cr_assert(covers(kind_of(SYMPTOM_CRASH, slice_of(detail)).name, SYMPTOM_CRASH, detail));
}

Test(kind, text_after_a_detail_is_refused)
{
    known_kinds known = {0};
    struct error error;
    cr_assert_not(known_kinds_parse(&known, SLICE("\ndivergence (list) # old"), &error));
    cr_assert(strstr(error.message, "line 2: ") == error.message);
}
