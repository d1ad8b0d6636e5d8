#include "harness/history/secrets.h"

#include "base/words.h"

enum {
    /* Masking a shorter one would garble every text, and so give it away. */
    SHORTEST_SOUGHT = 4,
    /* A client may try passwords without end. The nodes' own come first. */
    MOST_KNOWN = 256,
};

bool secret_is_setting(struct slice name)
{
    return slice_is_among(name, "requirepass masterauth primaryauth tls-key-file-pass "
                                "tls-client-key-file-pass auth-pass sentinel-pass user");
}

/* An ACL rule that adds or removes a password, or its hash. */
static bool is_password_rule(struct slice rule)
{
    return rule.length > 1 && slice_is_among(slice_head(rule, 1), "> < # !");
}

static bool follows(const struct slice *args, size_t index, size_t distance, const char *word)
{
    return index > distance && slice_is(args[index - distance], word);
}

bool secret_is_argument(const struct slice *args, size_t count, size_t index)
{
    if (index == 0 || args[index].length == 0) {
        return false;
    }
    if (slice_is(args[0], "auth")) {
        return count != 3 || index == 2;
    }
    if (slice_is(args[0], "hello")) {
        return follows(args, index, 2, "auth") ||
               (index == count - 1 && follows(args, index, 1, "auth"));
    }
    if (slice_is(args[0], "migrate")) {
        return follows(args, index, 1, "auth") || follows(args, index, 2, "auth2");
    }
    if (slice_is(args[0], "acl")) {
        return index > 2 && is_password_rule(args[index]);
    }
    return (slice_is(args[0], "config") || slice_is(args[0], "sentinel")) && index > 2 &&
           !slice_is(args[1], "get") && secret_is_setting(args[index - 1]);
}

bool secret_is_item(const struct resp_value *aggregate, size_t index)
{
    const struct resp_value *items = aggregate->items;
    return index % 2 == 1 && items[index].text.length > 0 &&
           !slice_is(items[index - 1].text, "user") && secret_is_setting(items[index - 1].text);
}

bool secret_is_reply(const struct slice *args, size_t count)
{
    return count > 1 && slice_is(args[0], "acl") && slice_is_among(args[1], "genpass getuser list");
}

static void add_spelling(struct secrets *secrets, struct slice secret)
{
    ARRAY_EACH(each, &secrets->known) {
        if (slice_equal(slice_of(*each), secret)) {
            return;
        }
    }
    if (secret.length >= SHORTEST_SOUGHT && secrets->known.count < MOST_KNOWN &&
        memchr(secret.data, '\0', secret.length) == NULL) {
        ARRAY_PUSH(&secrets->known, slice_to_text(secret));
    }
}

void secrets_add(struct secrets *secrets, struct slice secret)
{
    struct buffer word = {0};
    append_word(&word, secret);
    add_spelling(secrets, secret);
    add_spelling(secrets, buffer_slice(&word));
    buffer_free(&word);
}

void secrets_add_setting(struct secrets *secrets, struct slice name, struct slice value)
{
    if (!slice_is(name, "user")) {
        secrets_add(secrets, secret_is_setting(name) ? value : SLICE(""));
        return;
    }
    struct words rules = {0};
    words_split(&rules, value);
    ARRAY_EACH(rule, &rules.list) {
        secrets_add(secrets, is_password_rule(*rule) ? slice_skip(*rule, 1) : SLICE(""));
    }
    words_free(&rules);
}

/* The length of the longest secret that `text` starts with, or 0. */
static size_t match(const struct secrets *secrets, struct slice text)
{
    size_t longest = 0;
    ARRAY_EACH(each, &secrets->known) {
        if (**each == text.data[0] && slice_starts_with(text, *each)) {
            longest = MAX(longest, strlen(*each));
        }
    }
    return longest;
}

bool secrets_mask(const struct secrets *secrets, struct slice text, struct buffer *out)
{
    bool has_found = false;
    while (text.length > 0) {
        size_t length = match(secrets, text);
        buffer_append(out, length > 0 ? SLICE(SECRET_MASK) : slice_head(text, 1));
        text = slice_skip(text, MAX(length, 1));
        has_found |= length > 0;
    }
    return has_found;
}

void secrets_free(struct secrets *secrets)
{
    ARRAY_EACH(each, &secrets->known) {
        free(*each);
    }
    ARRAY_FREE(&secrets->known);
}
