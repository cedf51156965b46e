#include "container/result_memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/lock.h"
#include "base/memory.h"
#include "job/job.h"

#define MIN_KEPT ((size_t)32 << 10) /* malloc reuses smaller pieces well */
#define MAX_KEPT_BYTES ((size_t)256 << 20)
#define MAX_KEPT_PIECES 8
#define MAX_EXCESS 4  /* a reused piece is at most this many times the size that is wanted */
#define KEPT_SHARE 16 /* a machine's PEs together keep at most this fraction of its memory */
/* Asking the kernel for its free memory is slow, so it is done once for this many bytes. */
#define COMMIT_STEP ((size_t)16 << 20)

/* A copy of this lies just before the memory that the caller gets. */
struct piece {
    char *start; /* mapped from HUGE_PAGE bytes on, and otherwise from malloc */
    size_t size;
};

#define OVERHEAD (sizeof(struct piece) + CACHE_LINE)

static struct {
    struct lock lock;
    struct piece pieces[MAX_KEPT_PIECES]; /* the oldest first */
    size_t count, bytes;
    size_t limit; /* of `bytes`; 0 outside a job */
} kept;

static void release(struct piece piece)
{
    if (piece.size >= HUGE_PAGE)
        munmap(piece.start, piece.size);
    else
        free(piece.start);
}

/* The caller holds the lock. */
static struct piece remove_kept(size_t index)
{
    struct piece piece = kept.pieces[index];
    kept.count--;
    kept.bytes -= piece.size;
    memmove(&kept.pieces[index], &kept.pieces[index + 1], (kept.count - index) * sizeof piece);
    return piece;
}

/* Returns whether there was one. */
static bool release_oldest(void)
{
    lock_acquire(&kept.lock);
    struct piece piece = kept.count ? remove_kept(0) : (struct piece){0};
    lock_release(&kept.lock);
    release(piece);
    return piece.start;
}

static void stop_keeping(void)
{
    lock_acquire(&kept.lock);
    kept.limit = 0;
    lock_release(&kept.lock);
    while (release_oldest())
        continue;
}

static void start_keeping(void)
{
    job_at_stop(stop_keeping);
    size_t share = memory_total() / KEPT_SHARE / (size_t)topology()->machine_pes;
    lock_acquire(&kept.lock);
    kept.limit = size_min(share, MAX_KEPT_BYTES);
    lock_release(&kept.lock);
}

/* The one that was released last, and so may still be cached, among those of a suitable size. */
static struct piece take_kept(size_t size)
{
    struct piece piece = {0};
    lock_acquire(&kept.lock);
    for (size_t i = kept.count; i-- > 0 && !piece.start;)
        if (kept.pieces[i].size >= size && kept.pieces[i].size / MAX_EXCESS <= size)
            piece = remove_kept(i);
    bool is_first = !kept.limit;
    lock_release(&kept.lock);
    if (is_first)
        start_keeping();
    return piece;
}

/* The kernel maps more than it can supply, and kills a process when that shows. So a large piece
 * is touched now, a step at a time, while the rest of it still fits. Other PEs of this machine may
 * be doing the same, so there must be room for a step of each. */
static bool commit(char *start, size_t size)
{
    size_t others = (size_t)(topology()->machine_pes - 1) * COMMIT_STEP;
    for (size_t done = 0; size >= COMMIT_STEP && done < size; done += COMMIT_STEP) {
        if (memory_available() < size - done + others)
            return false;
        for (size_t at = done; at < size_min(size, done + COMMIT_STEP); at += 4096)
            ((volatile char *)start)[at] = 0;
    }
    return true;
}

static struct piece take_new(size_t size)
{
    struct piece piece = {NULL, size};
    /* A little extra lets the piece serve a slightly larger result later. */
    if (size >= MIN_KEPT && size <= MAX_KEPT_BYTES)
        piece.size += size / 16;
    if (piece.size < HUGE_PAGE / 2) {
        piece.start = malloc(piece.size);
        return piece;
    }
    piece.size = round_up(piece.size, HUGE_PAGE);
    piece.start = memory_map_private(piece.size);
    if (piece.start && !commit(piece.start, size)) {
        release(piece);
        piece.start = NULL;
    }
    return piece;
}

void *result_memory_get(size_t count, size_t item_size)
{
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > PTRDIFF_MAX / 2)
        return NULL;
    size += OVERHEAD;
    struct piece piece = size >= MIN_KEPT ? take_kept(size) : (struct piece){0};
    while (!piece.start) {
        piece = take_new(size);
        if (!piece.start && !release_oldest())
            return NULL;
    }
    char *memory = piece.start + sizeof piece;
    memory += -(uintptr_t)memory % CACHE_LINE;
    ((struct piece *)memory)[-1] = piece;
    return memory;
}

void result_memory_put(void *memory)
{
    if (!memory)
        return;
    struct piece piece = ((struct piece *)memory)[-1];
    while (piece.size >= MIN_KEPT) {
        lock_acquire(&kept.lock);
        bool too_large = piece.size > kept.limit;
        bool fits = kept.count < MAX_KEPT_PIECES && kept.bytes + piece.size <= kept.limit;
        if (fits) {
            kept.pieces[kept.count++] = piece;
            kept.bytes += piece.size;
        }
        lock_release(&kept.lock);
        if (fits)
            return;
        if (too_large)
            break;
        release_oldest();
    }
    release(piece);
}
