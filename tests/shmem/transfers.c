/* Puts and gets of every type and size: contiguous, strided, block-strided and with a signal. */
#include "suites.h"
#include "tables.h"

#include <stdlib.h>
#include <string.h>

enum {
    ITEMS = 32
};

/* Which item of the source each form below puts at each place of the target, or -1. */
static const int arrangement[] = {
    0,  1,  -1, 2,  3,  -1,           /* put, put_nbi */
    0,  -1, 3,  -1, 6,  -1,           /* iput */
    0,  1,  -1, 4,  5,  -1, 8, 9, -1, /* ibput */
    10, 11, -1, 12, 13, -1,           /* put_signal, put_signal_nbi */
};

static void check_arranged(const char *target, size_t width, int places, int pe)
{
    for (int place = 0; place < ITEMS; place++, target += width) {
        int item = place < places ? arrangement[place] : -1;
        CHECK(item < 0 ? all_zero(target, width)
                       : pattern_matches(target, width, (uint64_t)pe, item * width));
    }
}

static uint64_t *signal_in(const route *way)
{
    return (uint64_t *)((char *)way->memory + ROUTE_BYTES) - 1;
}

/* The gets make the same arrangement as the puts, from the next PE's items. */
#define DEFINE_TRANSFERS(T, prefix, suffix)                                               \
    static void transfer_##prefix##suffix(const route *way)                               \
    {                                                                                     \
        T *target = way->memory, *items = target + ITEMS, got[ITEMS];                     \
        uint64_t *signal = signal_in(way);                                                \
        pattern_fill(items, 14 * sizeof(T), (uint64_t)me, 0);                             \
        VIA(way, prefix##put##suffix, target, items, 2);                                  \
        VIA(way, prefix##put##suffix##_nbi, target + 3, items + 2, 2);                    \
        VIA(way, prefix##iput##suffix, target + 6, items, 2, 3, 3);                       \
        VIA(way, prefix##ibput##suffix, target + 12, items, 3, 4, 2, 3);                  \
        VIA(way, prefix##put##suffix##_signal, target + 21, items + 10, 2, signal, 3,     \
            SHMEM_SIGNAL_ADD);                                                            \
        VIA(way, prefix##put##suffix##_signal_nbi, target + 24, items + 12, 2, signal, 4, \
            SHMEM_SIGNAL_ADD);                                                            \
        route_deliver(way);                                                               \
        check_arranged((char *)target, sizeof(T), 27, pe_after(me, -1));                  \
        CHECK_EQUAL(shmem_signal_fetch(signal), 7);                                       \
        memset(got, 0, sizeof got);                                                       \
        VIA(way, prefix##get##suffix##_nbi, got + 3, items + 2, 2);                       \
        route_quiet(way);                                                                 \
        VIA(way, prefix##get##suffix, got, items, 2);                                     \
        VIA(way, prefix##iget##suffix, got + 6, items, 2, 3, 3);                          \
        VIA(way, prefix##ibget##suffix, got + 12, items, 3, 4, 2, 3);                     \
        check_arranged((char *)got, sizeof(T), 21, pe_after(me, 1));                      \
    }

#define DEFINE_TYPED(T, NAME)                                              \
    DEFINE_TRANSFERS(T, NAME##_, )                                         \
    static void single_##NAME(const route *way)                            \
    {                                                                      \
        T *items = way->memory;                                            \
        VIA(way, NAME##_p, items + 1, (T)(-1 - me) / 3 - 1);               \
        route_deliver(way);                                                \
        CHECK(items[1] == (T)((T)(-1 - pe_after(me, -1)) / 3 - 1));        \
        CHECK(items[0] == 0 && items[2] == 0);                             \
        CHECK(VIA(way, NAME##_g, items + 1) == (T)((T)(-1 - me) / 3 - 1)); \
    }
RMA_TYPES(DEFINE_TYPED)

#define DEFINE_SIZED(BITS)                       \
    typedef struct {                             \
        _Alignas(BITS / 8) char bytes[BITS / 8]; \
    } item##BITS;                                \
    DEFINE_TRANSFERS(item##BITS, , BITS)
SIZES(DEFINE_SIZED)

static void transfer_bytes(const route *way)
{
    char *target = way->memory, items[15], got[ITEMS] = {0};
    pattern_fill(items, sizeof items, (uint64_t)me, 0);
    VIA(way, putmem, target, items, 3);
    VIA(way, putmem_nbi, target + 3, items + 3, 5);
    VIA(way, putmem_signal, target + 8, items + 8, 1, signal_in(way), 3, SHMEM_SIGNAL_ADD);
    VIA(way, putmem_signal_nbi, target + 9, items + 9, 6, signal_in(way), 4, SHMEM_SIGNAL_ADD);
    route_deliver(way);
    CHECK(pattern_matches(target, sizeof items, (uint64_t)pe_after(me, -1), 0));
    CHECK(target[sizeof items] == 0 && *signal_in(way) == 7);
    VIA(way, getmem, got, target, 7);
    VIA(way, getmem_nbi, got + 7, target + 7, 7);
    route_quiet(way);
    CHECK(memcmp(got, items, 14) == 0 && got[14] == 0);
}

static void every_transfer_of_every_type(void)
{
#define TYPED_ROWS(T, NAME) {#NAME, transfer_##NAME##_}, {#NAME " p and g", single_##NAME},
#define SIZED_ROW(BITS) {#BITS " bits", transfer_##BITS},
    static const route_case cases[] = {{"bytes", transfer_bytes},
                                       RMA_TYPES(TYPED_ROWS) SIZES(SIZED_ROW)};
    run_on_every_route(cases, COUNT_OF(cases));
}

typedef struct shape {
    ptrdiff_t far_stride, near_stride;
    size_t block, blocks;
} shape;

static uint32_t item_at(int pe, size_t block, size_t i)
{
    return (uint32_t)random_at((uint64_t)pe << 32 | block, i) | 1;
}

static void check_blocks(const uint32_t *items, size_t stride, shape form, int pe)
{
    for (size_t block = 0; block <= form.blocks; block++)
        for (size_t i = 0; i < stride; i++)
            CHECK_EQUAL(items[block * stride + i],
                        block < form.blocks && i < form.block ? item_at(pe, block, i) : 0);
}

static void check_shape(shape form)
{
    describe("%zu blocks of %zu, %td and %td apart", form.blocks, form.block, form.far_stride,
             form.near_stride);
    size_t near_size = (form.blocks + 1) * form.near_stride * sizeof(uint32_t);
    uint32_t *far = shmem_calloc((form.blocks + 1) * form.far_stride, sizeof *far);
    uint32_t *near = zeroed(near_size, 1);
    int next = pe_after(me, 1);
    for (size_t block = 0; block < form.blocks; block++)
        for (size_t i = 0; i < form.block; i++)
            near[block * form.near_stride + i] = item_at(me, block, i);
    if (form.block == 1)
        shmem_iput32(far, near, form.far_stride, form.near_stride, form.blocks, next);
    else
        shmem_ibput32(far, near, form.far_stride, form.near_stride, form.block, form.blocks, next);
    memset(near, 0, near_size);
    shmem_barrier_all();
    check_blocks(far, form.far_stride, form, pe_after(me, -1));
    if (form.block == 1)
        shmem_iget32(near, far, form.near_stride, form.far_stride, form.blocks, next);
    else
        shmem_ibget32(near, far, form.near_stride, form.far_stride, form.block, form.blocks, next);
    check_blocks(near, form.near_stride, form, me);
    free(near);
    shmem_free(far);
}

static void long_strided_transfers(void)
{
    static const shape shapes[] = {{1, 1, 1, 20000},     {3, 1, 1, 20000},         {1, 5, 1, 20000},
                                   {1000, 7, 1, 50},     {7, 7, 7, 3000},          {9, 7, 7, 3000},
                                   {300, 400, 257, 100}, {20001, 20003, 20000, 4}, {9, 9, 5, 1}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        check_shape(shapes[i]);
}

const test_case transfer_cases[] = {
    {"every_transfer_of_every_type", every_transfer_of_every_type},
    {"long_strided_transfers", long_strided_transfers},
    {0},
};
