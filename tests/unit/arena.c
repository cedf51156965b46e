/* The heap's allocator, against a map of every byte. */
#include "base/arena.h"

#include "harness/unit.h"

#define SPACE 16384
#define BLOCKS 48
#define LARGEST 64

static struct arena arena;
static bool taken[SPACE];
static struct extent blocks[BLOCKS]; /* a size of 0 marks a free slot */

static size_t model_room_at(size_t offset)
{
    const bool *next = memchr(taken + offset, true, SPACE - offset);
    return next ? (size_t)(next - taken) - offset : SIZE_MAX;
}

static size_t model_find(size_t size, size_t alignment)
{
    size_t offset = 0;
    while (model_room_at(offset) < size)
        offset += alignment;
    return offset;
}

static void take(struct extent *block, size_t offset, size_t size)
{
    assert_true(offset + size < SPACE);
    arena_take(&arena, offset, size);
    memset(taken + offset, true, size);
    *block = (struct extent){offset, size};
}

static void give(struct extent *block)
{
    arena_free(&arena, block->offset);
    assert_int_equal(arena_size_of(&arena, block->offset), 0);
    memset(taken + block->offset, false, block->size);
    block->size = 0;
}

static void check_blocks(void)
{
    for (struct extent *block = blocks; block < blocks + BLOCKS; block++) {
        if (!block->size)
            continue;
        size_t end = block->offset + block->size;
        assert_int_equal(arena_size_of(&arena, block->offset), block->size);
        assert_int_equal(arena_room_at(&arena, end), model_room_at(end));
        if (block->size > 1)
            assert_int_equal(arena_size_of(&arena, block->offset + 1), 0);
    }
}

TEST(random_use_matches_first_fit)
{
    uint64_t seed = 1;
    for (int step = 0; step < 5000; step++) {
        struct extent *block = &blocks[random_next(&seed) % BLOCKS], old = *block;
        size_t size = 1 + random_next(&seed) % LARGEST;
        if (!old.size) {
            size_t alignment = (size_t)1 << random_next(&seed) % 8;
            size_t offset = arena_find(&arena, size, alignment);
            assert_int_equal(offset, model_find(size, alignment));
            take(block, offset, size);
        } else {
            give(block);
            if (step % 2 && size <= model_room_at(old.offset))
                take(block, old.offset, size); /* resized in place */
        }
        check_blocks();
    }
    for (struct extent *block = blocks; block < blocks + BLOCKS; block++)
        if (block->size)
            give(block);
    assert_int_equal(arena.top, 0);
    assert_int_equal(arena.holes.count, 0);
    arena_clear(&arena);
}

TEST(a_huge_request_fits_no_hole)
{
    arena_take(&arena, 4096, 64);
    assert_int_equal(arena_find(&arena, 4096, 64), 0);
    assert_int_equal(arena_find(&arena, SIZE_MAX, 64), 4160);
    assert_int_equal(arena_size_of(&arena, SIZE_MAX), 0);
    arena_clear(&arena);
    assert_int_equal(arena_size_of(&arena, 4096), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_use_matches_first_fit),
        cmocka_unit_test(a_huge_request_fits_no_hole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
