/* Each typed and untyped name of the collectives that move data. */
#include "suites.h"
#include "tables.h"

#include <string.h>

enum {
    COUNT = 3
};

typedef struct movers {
    size_t width;
    int (*broadcast)(void *dest, const void *source);
    int (*collect)(void *dest, const void *source);
    int (*fcollect)(void *dest, const void *source);
    int (*alltoall)(void *dest, const void *source);
    int (*alltoalls)(void *dest, const void *source);
} movers;

#define DEFINE_MOVER(name, ...)                                           \
    static int call_##name(void *dest, const void *source)                \
    {                                                                     \
        return shmem_##name(SHMEM_TEAM_WORLD, dest, source, __VA_ARGS__); \
    }
#define DEFINE_MOVERS(prefix, suffix)                         \
    DEFINE_MOVER(prefix##broadcast##suffix, COUNT, n_pes - 1) \
    DEFINE_MOVER(prefix##collect##suffix, COUNT)              \
    DEFINE_MOVER(prefix##fcollect##suffix, COUNT)             \
    DEFINE_MOVER(prefix##alltoall##suffix, COUNT)             \
    DEFINE_MOVER(prefix##alltoalls##suffix, 1, 2, 1)
#define DEFINE_TYPED_MOVERS(T, NAME) DEFINE_MOVERS(NAME##_, )
RMA_TYPES(DEFINE_TYPED_MOVERS)
DEFINE_MOVERS(, mem)

#define TYPED_ROW(T, NAME)    \
    {sizeof(T),               \
     call_##NAME##_broadcast, \
     call_##NAME##_collect,   \
     call_##NAME##_fcollect,  \
     call_##NAME##_alltoall,  \
     call_##NAME##_alltoalls},
static const movers rows[] = {
    {1, call_broadcastmem, call_collectmem, call_fcollectmem, call_alltoallmem, call_alltoallsmem},
    RMA_TYPES(TYPED_ROW)};

static _Alignas(16) char dest[16 * COUNT * MAX_PES + 1], source[16 * COUNT * MAX_PES];

/* `dest` must hold `size` bytes from `offset` of each PE from `first` on, and no more. */
static void expect(int (*move)(void *, const void *), int first, size_t size, size_t offset)
{
    memset(dest, 0, sizeof dest);
    CHECK_EQUAL(move(dest, source), 0);
    for (int pe = first; pe < n_pes; pe++)
        CHECK(pattern_matches(dest + (pe - first) * size, size, (uint64_t)pe, offset));
    CHECK_EQUAL(dest[(n_pes - first) * size], 0);
}

static void every_type_moves(void)
{
    pattern_fill(source, sizeof source, (uint64_t)me, 0);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        describe("type %zu", i);
        size_t size = COUNT * rows[i].width;
        expect(rows[i].broadcast, n_pes - 1, size, 0);
        expect(rows[i].collect, 0, size, 0);
        expect(rows[i].fcollect, 0, size, 0);
        expect(rows[i].alltoall, 0, size, me * size);
        expect(rows[i].alltoalls, 0, rows[i].width, 2 * rows[i].width * me);
    }
}

const test_case typed_collective_cases[] = {{"every_type_moves", every_type_moves}, {0}};
