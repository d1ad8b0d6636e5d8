#include "harness/workload/syntax.h"

#include <criterion/criterion.h>

#include "base/buffer.h"

/* Fails unless the draws give each of the forms, and no other. */
static void assert_forms(const char *syntax, const char *const *forms)
{
    struct random random = random_stream(1, syntax);
    struct buffer text = {0};
    unsigned seen = 0;
    for (int draw = 0; draw < 500; draw++) {
        struct terms terms;
        syntax_draw(&terms, syntax, &random);
        buffer_clear(&text);
        for (size_t i = 0; i < terms.count; i++) {
            buffer_printf(&text, "%s%.*s", i > 0 ? " " : "", SLICE_ARGS(terms.items[i]));
        }
        size_t form = 0;
        while (forms[form] != NULL && strcmp(forms[form], buffer_text(&text)) != 0) {
            form++;
        }
        cr_assert_not_null(forms[form], "%s gave %s", syntax, buffer_text(&text));
        seen |= 1U << form;
    }
    for (size_t form = 0; forms[form] != NULL; form++) {
        cr_assert(seen & 1U << form, "%s never gave %s", syntax, forms[form]);
    }
    buffer_free(&text);
}

#define FORMS(...) ((const char *const[]){__VA_ARGS__, NULL})

Test(syntax, a_bar_splits_only_its_own_brackets)
{
    assert_forms("key [<EX|PX> time|KEEPTTL]",
                 FORMS("key", "key EX time", "key PX time", "key KEEPTTL"));
}

Test(syntax, options_nest)
{
    assert_forms("[count [WITHVALUES]]", FORMS("", "count", "count WITHVALUES"));
}

Test(syntax, dots_repeat_the_whole_group)
{
    assert_forms("k [f v ...]", FORMS("k", "k f v", "k f v f v"));
}

Test(syntax, a_command_may_have_no_arguments)
{
    assert_forms("", FORMS(""));
}
