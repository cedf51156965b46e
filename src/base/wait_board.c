#include "base/wait_board.h"

#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

_Static_assert(sizeof(struct board) == 65536, "a board is whole pages of any size");

THREAD_LOCAL struct board_slot *board_own_slot;

static struct board *_Atomic board;
static pthread_key_t slot_key;

static void release_slot(void *slot)
{
    board_own_slot = NULL;
    ((struct board_slot *)slot)->thread = 0;
}

/* A forked child is not the PE. */
static void forget_board(void)
{
    board = NULL;
    board_own_slot = NULL;
    pthread_setspecific(slot_key, NULL);
}

void board_open(int descriptor, int pe, int n_pes)
{
    /* A wrapper may have used the number for something else, which must be left alone. */
    struct stat file;
    int seals = fcntl(descriptor, F_GET_SEALS);
    if (seals < 0 || !(seals & F_SEAL_SHRINK) || fstat(descriptor, &file) != 0 ||
        (size_t)file.st_size != (size_t)n_pes * sizeof(struct board))
        return;
    struct board *mine = mmap(NULL, sizeof *mine, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor,
                              pe * (off_t)sizeof *mine);
    close(descriptor);
    if (mine == MAP_FAILED || pthread_key_create(&slot_key, release_slot) != 0)
        return;
    pthread_atfork(NULL, NULL, forget_board);
    mine->process = getpid();
    board = mine;
}

void board_set_started(bool started)
{
    struct board *mine = board;
    if (mine)
        mine->started = started;
}

struct board_slot *board_claim_slot(void)
{
    /* Shared by threads past the limit. It has no thread, so it gets beats but never a post. */
    static struct board_slot nowhere;
    struct board *mine = board;
    if (!mine)
        return NULL;
    for (unsigned i = 0; i < BOARD_THREADS; i++) {
        struct board_slot *slot = &mine->slots[i];
        if (slot->thread ||
            !atomic_compare_exchange_strong(&slot->thread, &(int){0}, (int)syscall(SYS_gettid)))
            continue;
        for (unsigned seen = mine->n_slots; seen <= i;)
            if (atomic_compare_exchange_weak(&mine->n_slots, &seen, i + 1))
                break;
        pthread_setspecific(slot_key, slot);
        board_own_slot = slot;
        board_post("", POST_WAITING, 0, NULL);
        return slot;
    }
    return board_own_slot = &nowhere;
}

void board_post(const char *what, enum post_kind kind, uint64_t since, const struct wait_note *note)
{
    struct board_slot *slot = board_own_slot;
    if (!atomic_load_explicit(&slot->thread, memory_order_relaxed))
        return;
    struct post *post = &slot->post;
    unsigned version = atomic_load_explicit(&slot->version, memory_order_relaxed);
    atomic_store_explicit(&slot->version, version + 1, memory_order_relaxed);
    atomic_thread_fence(memory_order_release); /* a reader of any new byte sees the odd version */
    post->since = since;
    post->kind = (uint8_t)kind;
    size_t length = strnlen(what, sizeof post->what - 1);
    memcpy(post->what, what, length);
    post->what[length] = '\0';
    if (note) {
        post->note = *note;
    } else {
        post->note.n_pes = 0;
        post->note.object[0] = post->note.state[0] = '\0';
    }
    atomic_store_explicit(&slot->version, version + 2, memory_order_release);
}
