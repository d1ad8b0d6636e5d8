#include "harness/cluster/process/conf.h"

#include "base/words.h"

static bool takes_many_words(const char *name)
{
    return strchr(name, ' ') != NULL ||
           slice_is_among(slice_of(name),
                          "bind client-output-buffer-limit latency-tracking-info-percentiles "
                          "loadmodule oom-score-adj-values rename-command replicaof save "
                          "shutdown-on-sigint shutdown-on-sigterm slaveof user");
}

void conf_append(struct buffer *out, const char *name, const char *value)
{
    struct words words = {0};
    buffer_append_text(out, name);
    if (!takes_many_words(name) || !words_split(&words, slice_of(value)) || words.list.count == 0) {
        words.list.count = 0;
        ARRAY_PUSH(&words.list, slice_of(value));
    }
    ARRAY_EACH(word, &words.list) {
        buffer_append_byte(out, ' ');
        append_word(out, *word);
    }
    buffer_append_byte(out, '\n');
    words_free(&words);
}
