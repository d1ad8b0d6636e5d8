#include "harness/model/rope.h"

#include "base/contract.h"

/* A rope's hash is a polynomial in BASE, with the items as coefficients, modulo this prime. */
#define PRIME ((UINT64_C(1) << 61) - 1)
#define BASE UINT64_C(0x0a3b195354a39b71)

__extension__ typedef unsigned __int128 wide;

static uint64_t multiply_add(uint64_t a, uint64_t b, uint64_t c)
{
    wide exact = (wide)a * b + c;
    uint64_t folded = (uint64_t)(exact & PRIME) + (uint64_t)(exact >> 61);
    folded = (folded & PRIME) + (folded >> 61);
    return folded >= PRIME ? folded - PRIME : folded;
}

static uint32_t height_of(const struct rope *rope)
{
    return rope != NULL ? rope->height : 0;
}

static const struct rope *make(struct pool *pool, const struct rope *left,
                               const struct rope_item *item, const struct rope *right)
{
    struct rope *rope = POOL_TAKE(pool, struct rope, 1);
    *rope = (struct rope){
        .left = left,
        .right = right,
        .item = item,
        .hash = multiply_add(rope_hash(left), BASE, item->hash),
        .power = left != NULL ? multiply_add(left->power, BASE, 0) : BASE,
        .size = (uint32_t)(rope_size(left) + 1 + rope_size(right)),
        .height = MAX(height_of(left), height_of(right)) + 1,
    };
    if (right != NULL) {
        rope->hash = multiply_add(rope->hash, right->power, right->hash);
        rope->power = multiply_add(rope->power, right->power, 0);
    }
    return rope;
}

/* The heights differ by at most two. */
static const struct rope *balance(struct pool *pool, const struct rope *left,
                                  const struct rope_item *item, const struct rope *right)
{
    if (left != NULL && left->height > height_of(right) + 1) {
        const struct rope *inner = left->right;
        if (inner == NULL || inner->height <= height_of(left->left)) {
            return make(pool, left->left, left->item, make(pool, inner, item, right));
        }
        return make(pool, make(pool, left->left, left->item, inner->left), inner->item,
                    make(pool, inner->right, item, right));
    }
    if (right != NULL && right->height > height_of(left) + 1) {
        const struct rope *inner = right->left;
        if (inner == NULL || inner->height <= height_of(right->right)) {
            return make(pool, make(pool, left, item, inner), right->item, right->right);
        }
        return make(pool, make(pool, left, item, inner->left), inner->item,
                    make(pool, inner->right, right->item, right->right));
    }
    return make(pool, left, item, right);
}

static const struct rope *join(struct pool *pool, const struct rope *left,
                               const struct rope_item *item, const struct rope *right)
{
    if (left != NULL && left->height > height_of(right) + 2) {
        return balance(pool, left->left, left->item, join(pool, left->right, item, right));
    }
    if (right != NULL && right->height > height_of(left) + 2) {
        return balance(pool, join(pool, left, item, right->left), right->item, right->right);
    }
    return balance(pool, left, item, right);
}

const void *rope_at(const struct rope *rope, size_t index)
{
    for (;;) {
        REQUIRE(rope != NULL);
        size_t before = rope_size(rope->left);
        if (index == before) {
            return rope->item;
        }
        rope = index < before ? rope->left : rope->right;
        index = index < before ? index : index - before - 1;
    }
}

size_t rope_rank(const struct rope *rope, rope_test *is_before, const void *probe)
{
    size_t rank = 0;
    while (rope != NULL) {
        if (is_before(rope->item, probe)) {
            rank += rope_size(rope->left) + 1;
            rope = rope->right;
        } else {
            rope = rope->left;
        }
    }
    return rank;
}

const struct rope *rope_insert(struct pool *pool, const struct rope *rope, size_t index,
                               const void *item)
{
    if (rope == NULL) {
        return make(pool, NULL, item, NULL);
    }
    size_t before = rope_size(rope->left);
    if (index <= before) {
        return balance(pool, rope_insert(pool, rope->left, index, item), rope->item, rope->right);
    }
    return balance(pool, rope->left, rope->item,
                   rope_insert(pool, rope->right, index - before - 1, item));
}

const struct rope *rope_replace(struct pool *pool, const struct rope *rope, size_t index,
                                const void *item)
{
    REQUIRE(rope != NULL);
    size_t before = rope_size(rope->left);
    if (index == before) {
        return make(pool, rope->left, item, rope->right);
    }
    if (index < before) {
        return make(pool, rope_replace(pool, rope->left, index, item), rope->item, rope->right);
    }
    return make(pool, rope->left, rope->item,
                rope_replace(pool, rope->right, index - before - 1, item));
}

const struct rope *rope_remove(struct pool *pool, const struct rope *rope, size_t index)
{
    REQUIRE(rope != NULL);
    size_t before = rope_size(rope->left);
    if (index < before) {
        return balance(pool, rope_remove(pool, rope->left, index), rope->item, rope->right);
    }
    if (index > before) {
        return balance(pool, rope->left, rope->item,
                       rope_remove(pool, rope->right, index - before - 1));
    }
    if (rope->left == NULL || rope->right == NULL) {
        return rope->left != NULL ? rope->left : rope->right;
    }
    return balance(pool, rope->left, rope_at(rope->right, 0), rope_remove(pool, rope->right, 0));
}

const struct rope *rope_part(struct pool *pool, const struct rope *rope, size_t start, size_t end)
{
    if (rope == NULL || start >= end) {
        return NULL;
    }
    if (start == 0 && end >= rope->size) {
        return rope;
    }
    size_t before = rope_size(rope->left);
    if (end <= before) {
        return rope_part(pool, rope->left, start, end);
    }
    if (start > before) {
        return rope_part(pool, rope->right, start - before - 1, end - before - 1);
    }
    return join(pool, rope_part(pool, rope->left, start, before), rope->item,
                rope_part(pool, rope->right, 0, end - before - 1));
}

bool rope_ends_with(const struct rope *rope, const struct rope *end)
{
    uint64_t hash = 0;
    uint64_t power = 1;
    size_t wanted = rope_size(end);
    while (rope != NULL && wanted > 0) {
        const struct rope *right = rope->right;
        if (wanted <= rope_size(right)) {
            rope = right;
            continue;
        }
        if (right != NULL) {
            hash = multiply_add(right->hash, power, hash);
            power = multiply_add(power, right->power, 0);
        }
        hash = multiply_add(multiply_add(1, 0, rope->item->hash), power, hash);
        power = multiply_add(power, BASE, 0);
        wanted -= rope_size(right) + 1;
        rope = rope->left;
    }
    return wanted == 0 && hash == rope_hash(end);
}
