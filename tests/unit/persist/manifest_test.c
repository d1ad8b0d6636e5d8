#include <criterion/criterion.h>

#include "persist/manifest.h"

static void expect(const char *text, const char *expected)
{
    struct manifest manifest = {0};
    struct buffer out = {0};
    struct error error;
    if (manifest_parse(&manifest, slice_of(text), &error)) {
        manifest_format(&manifest, &out);
    } else {
        buffer_append_text(&out, error.message);
    }
    cr_assert_str_eq(buffer_text(&out), expected);
    manifest_free(&manifest);
    buffer_free(&out);
}

Test(manifest, reads_what_servers_and_editors_write)
{
    const char *clean = "file a.1.base.rdb seq 1 type b\nfile \"a b.aof\" seq 2 type i\n";
    expect(clean, clean);
    expect("\xef\xbb\xbf# note\r\nseq 2\tFILE 'a b.aof' type I startoffset 9\r\n\r\n"
           "  file a.1.base.rdb seq 1 type b",
           clean);
}

Test(manifest, names_the_line_and_the_cause)
{
    expect("", "it lists no base and no increment");
    expect("file a seq 1 type h", "it lists no base and no increment");
    expect("\nfile a seq 1", "line 2: it has no `type`");
    expect("file a seq 0 type b", "line 1: `seq` must be a positive number");
    expect("file a seq 1 type base", "line 1: `type` must be b, i or h");
    expect("file \"a seq 1 type b", "line 1: its quotes are unbalanced");
    expect("file ../a seq 1 type h",
           "line 1: `file` must be the name of a file in the manifest's folder");
    expect("file a seq 1 type b\nfile b seq 2 type b", "line 2: there is a base already");
    expect("file a seq 1 type b\nfile a seq 1 type h", "line 2: a is listed twice");
    expect("file a seq 2 type i\nfile b seq 1 type i", "line 2: the increments are out of order");
}
