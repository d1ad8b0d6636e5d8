#include "harness/model/model.h"

#include "harness/model/execution.h"
#include "harness/model/outcomes.h"
#include "harness/model/script/scripts.h"

enum {
    MOST_OUTCOMES = 512,
    MOST_EXPECTED_BYTES = 4096,
};

/* Kept cheaply, as a search meets very many and asks about one. */
struct mismatch {
    bool exists;
    size_t call;
    struct answer expected; /* a list is already described in `text` */
    struct buffer text;
};

struct model {
    struct value_store store;
    struct pool scratch;
    struct pool results;
    struct scripts *scripts;
    struct mismatch mismatch;
};

struct model *model_new(void)
{
    struct model *model = NEW(struct model);
    model->scripts = scripts_new();
    /* So that a release stays within a block. */
    pool_grow(&model->store.pool, 0);
    pool_grow(&model->scratch, 0);
    pool_grow(&model->results, 0);
    return model;
}

void model_free(struct model *model)
{
    if (model != NULL) {
        scripts_free(model->scripts);
        pool_free(&model->store.pool);
        pool_free(&model->scratch);
        pool_free(&model->results);
        buffer_free(&model->mismatch.text);
        free(model);
    }
}

void model_add_script(struct model *model, struct slice text)
{
    scripts_add(model->scripts, text);
}

const struct model_value *model_string(struct model *model, struct slice bytes)
{
    struct model_value value = {.type = MODEL_STRING, .deadline = DEADLINE_NONE, .bytes = bytes};
    return value_store_keep(&model->store, &value);
}

static void note_mismatch(struct mismatch *mismatch, size_t call, const struct answer *expected)
{
    if (mismatch->exists && call <= mismatch->call) {
        return;
    }
    mismatch->exists = true;
    mismatch->call = call;
    mismatch->expected = *expected;
    buffer_clear(&mismatch->text);
    if (expected->kind == ANSWER_LIST) {
        answer_describe(&mismatch->text, expected);
    } else if (expected->kind == ANSWER_BULK || expected->kind == ANSWER_STATUS ||
               expected->kind == ANSWER_ERROR) {
        struct slice text = expected->text;
        size_t head = MIN(text.length, MOST_EXPECTED_BYTES / 2);
        size_t tail = MIN(text.length - head, MOST_EXPECTED_BYTES / 2);
        buffer_append(&mismatch->text, slice_head(text, head));
        buffer_append(&mismatch->text, slice_skip(text, text.length - tail));
        mismatch->expected.text = buffer_slice(&mismatch->text);
    }
}

size_t model_last_mismatch(const struct model *model, struct buffer *expected)
{
    const struct mismatch *mismatch = &model->mismatch;
    if (!mismatch->exists) {
        return 0;
    }
    if (expected != NULL && mismatch->expected.kind == ANSWER_LIST) {
        buffer_append(expected, buffer_slice(&mismatch->text));
    } else if (expected != NULL) {
        answer_describe(expected, &mismatch->expected);
    }
    return mismatch->call;
}

static bool replies_agree(struct model *model, struct attempt *attempt)
{
    for (size_t i = 0; i < attempt->request->count; i++) {
        const struct model_call *call = &attempt->request->calls[i];
        struct answer answer = execute(attempt, call, false);
        if (attempt->status != MODEL_DONE) {
            return false;
        }
        if (call->reply != NULL && !(call->command->flags & MODEL_NO_DATA) &&
            !answer_agrees(attempt->scratch, &answer, call->reply, &attempt->is_guess)) {
            note_mismatch(&model->mismatch, i, &answer);
            return false;
        }
    }
    return true;
}

/* Moves the last choice that has options left to its next one. False if none has. */
static bool plan_next(struct attempt *attempt)
{
    for (attempt->planned = attempt->chosen; attempt->planned > 0; attempt->planned--) {
        struct choice *last = &attempt->trail[attempt->planned - 1];
        if (++last->taken < last->count) {
            return true;
        }
    }
    return false;
}

/* `outcomes` may be NULL. */
static enum model_status try_all(struct model *model, struct attempt *attempt,
                                 struct outcomes *outcomes)
{
    struct pool_mark scratch = model->scratch.top;
    for (size_t tries = 0; tries < MOST_ATTEMPTS; tries++) {
        struct pool_mark kept = model->store.pool.top;
        attempt->chosen = attempt->key_count = 0;
        attempt->first_key = attempt->last_key = NULL;
        attempt->fates = NULL;
        attempt->is_guess = false;
        if (replies_agree(model, attempt) && outcomes != NULL) {
            outcomes_add(outcomes, attempt, kept);
        } else {
            pool_release(&model->store.pool, kept);
        }
        pool_release(&model->scratch, scratch);
        if (outcomes != NULL && outcomes->count > MOST_OUTCOMES) {
            break;
        }
        if (attempt->status != MODEL_DONE || !plan_next(attempt)) {
            return attempt->status;
        }
    }
    return MODEL_NOT_UNDERSTOOD;
}

static enum model_status compare_samples(struct model *model, struct attempt *attempt)
{
    uint64_t digest = attempt->digest;
    for (attempt->sample = 1; attempt->sample < SAMPLE_COUNT; attempt->sample++) {
        attempt->digest = 0;
        if (try_all(model, attempt, NULL) != MODEL_DONE || attempt->digest != digest) {
            return MODEL_NOT_UNDERSTOOD;
        }
    }
    return MODEL_DONE;
}

enum model_status model_run(struct model *model, const struct model_request *request,
                            const struct model_world *world, model_outcome_visitor *visit,
                            void *context)
{
    struct choice trail[MOST_CHOICES];
    struct pool_mark results = model->results.top;
    struct outcomes outcomes = {.store = &model->store, .pool = &model->results};
    struct attempt attempt = {
        .request = request,
        .world = world,
        .scripts = model->scripts,
        .kept = &model->store.pool,
        .scratch = &model->scratch,
        .trail = trail,
    };
    model->mismatch.exists = false;
    enum model_status status = try_all(model, &attempt, &outcomes);
    if (status == MODEL_DONE && attempt.is_sampled) {
        status = compare_samples(model, &attempt);
    }
    const struct outcome_entry *entry = status == MODEL_DONE ? outcomes.first : NULL;
    while (entry != NULL &&
           visit(context, &(struct model_outcome){entry->touches, entry->count, entry->is_guess})) {
        entry = entry->next;
    }
    pool_release(&model->results, results);
    return status;
}
