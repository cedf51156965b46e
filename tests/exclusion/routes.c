#include "routes.h"

#include <shmem.h>
#include <stdlib.h>

#include "job/keys.h"

target target_open(route way, size_t count)
{
    size_t size = count * sizeof(uint64_t);
    target self = {.way = way,
                   .words = way == ROUTE_PRIVATE_REGION ? zeroed(1, size) : symmetric(size)};
    if (way >= ROUTE_REGION) {
        peal_key key;
        CHECK_OK(peal_region_register(self.words, size, &key));
        keys_exchange(key, self.keys);
    }
    return self;
}

void target_close(target *self)
{
    CHECK_OK(peal_barrier());
    if (self->way >= ROUTE_REGION)
        CHECK_OK(peal_region_unregister(&self->keys[me]));
    if (self->way == ROUTE_PRIVATE_REGION)
        free(self->words);
    else
        CHECK_OK(peal_free(self->words));
}

static void add_once(const target *self, shmem_ctx_t context, int pe, size_t index, uint64_t *old)
{
    const uint64_t one = 1;
    uint64_t *word = self->words + index;
    switch (self->way) {
    case ROUTE_POSTED:
    case ROUTE_SESSION:
        shmem_ctx_uint64_atomic_inc(context, word, pe);
        break;
    case ROUTE_FETCHING:
        shmem_uint64_atomic_fetch_inc(word, pe);
        break;
    case ROUTE_FETCHING_NBI:
        shmem_uint64_atomic_fetch_inc_nbi(old, word, pe);
        break;
    case ROUTE_SIGNAL:
        shmem_signal_add(word, 1, pe);
        break;
    case ROUTE_PUT_SIGNAL:
        shmem_putmem_signal(word, &one, 0, word, 1, SHMEM_SIGNAL_ADD, pe);
        break;
    case ROUTE_NATIVE:
        CHECK_OK(peal_atomic(pe, word, PEAL_UINT64, PEAL_ADD, &one, NULL));
        break;
    default:
        CHECK_OK(peal_region_atomic(&self->keys[pe], index * sizeof *word, PEAL_UINT64, PEAL_ADD,
                                    &one, NULL, NULL));
    }
}

void target_add(const target *self, int pe, size_t index, int times)
{
    shmem_ctx_t context = SHMEM_CTX_DEFAULT;
    if (self->way == ROUTE_SESSION) {
        CHECK_EQUAL(shmem_ctx_create(SHMEM_CTX_PRIVATE, &context), 0);
        shmem_ctx_session_start(context, SHMEM_CTX_SESSION_BATCH, NULL, 0);
    }
    uint64_t old;
    for (int i = 0; i < times; i++)
        add_once(self, context, pe, index, &old);
    if (self->way == ROUTE_SESSION)
        shmem_ctx_destroy(context);
    CHECK_OK(peal_flush(pe));
}
