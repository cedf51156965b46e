#include "base/wait_board.h"

#include <ctype.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/ledger.h"
#include "base/lock.h"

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

/* The file's size, or 0. A wrapper may have used the number for something else, which must be left
 * alone. */
static size_t size_of_file(int descriptor, int n_pes)
{
    struct stat file;
    int seals = fcntl(descriptor, F_GET_SEALS);
    if (seals < 0 || !(seals & F_SEAL_SHRINK) || fstat(descriptor, &file) != 0)
        return 0;
    size_t size = (size_t)file.st_size, boards = (size_t)n_pes * sizeof(struct board);
    return size == boards || size == boards + (size_t)n_pes * LEDGER_SIZE ? size : 0;
}

static void *map_part(int descriptor, size_t offset, size_t size)
{
    void *part = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, (off_t)offset);
    return part == MAP_FAILED ? NULL : part;
}

/* A process that joins the job is the PE, whichever of its wrapper's children came first. */
static void take_board(int descriptor, int pe, bool is_pe)
{
    static struct lock lock;
    lock_acquire(&lock);
    struct board *mine = board;
    if (!mine && (mine = map_part(descriptor, (size_t)pe * sizeof *mine, sizeof *mine))) {
        bool is_free = atomic_compare_exchange_strong(&mine->process, &(int){0}, getpid());
        if ((is_pe || is_free) && pthread_key_create(&slot_key, release_slot) == 0) {
            pthread_atfork(NULL, NULL, forget_board);
            board = mine;
        } else {
            munmap(mine, sizeof *mine);
        }
    }
    if (board && is_pe)
        board->process = getpid();
    lock_release(&lock);
}

void board_open(int descriptor, int pe, int n_pes)
{
    size_t size = size_of_file(descriptor, n_pes), boards = (size_t)n_pes * sizeof(struct board);
    if (!size)
        return;
    take_board(descriptor, pe, true);
    if (size > boards)
        stats_use_ledger(map_part(descriptor, boards + (size_t)pe * LEDGER_SIZE, LEDGER_SIZE));
    close(descriptor);
}

static int number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text && isdigit((unsigned char)*text) ? (int)strtol(text, NULL, 10) : -1;
}

void board_open_without_job(void)
{
    static atomic_bool tried;
    if (board || tried || atomic_exchange(&tried, true))
        return;
    int descriptor = number_in(BOARD_VARIABLE), pe = number_in("PMI_RANK"),
        n_pes = number_in("PMI_SIZE");
    if (descriptor >= 0 && pe >= 0 && pe < n_pes && size_of_file(descriptor, n_pes))
        take_board(descriptor, pe, false);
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
