#include "memory/data_segment.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/log.h"
#include "base/memory.h"
#include "base/signals.h"
#include "launch/launch.h"

/* One writable ELF segment, in whole pages. Up to `zeroed` it comes from the file; the rest is
 * bss. */
struct load_segment {
    char *start, *zeroed, *end;
};

static struct data_segment data = {.fd = -1};
static struct load_segment writable[8];
static size_t n_writable, page;
static ino_t inode;
static THREAD_LOCAL char *fork_copy;

static char *address_of(uintptr_t number)
{
    return (char *)number; // NOLINT(performance-no-int-to-ptr): ELF gives addresses as numbers
}

/* The first object reported is the program. */
static int find_writable_segments(struct dl_phdr_info *program, size_t size, void *unused)
{
    (void)size, (void)unused;
    const ElfW(Phdr) *first = program->dlpi_phdr, *last = first + program->dlpi_phnum;
    uintptr_t last_byte = 0;
    uintptr_t relro_end = 0; /* the loader makes what lies below read-only after relocating */
    for (const ElfW(Phdr) *header = first; header < last; header++)
        if (header->p_type == PT_GNU_RELRO)
            relro_end = program->dlpi_addr + header->p_vaddr + header->p_memsz;

    for (const ElfW(Phdr) *header = first; header < last; header++) {
        uintptr_t start = program->dlpi_addr + header->p_vaddr, end = start + header->p_memsz;
        if (header->p_type != PT_LOAD)
            continue;
        if (!data.constants)
            data.constants = address_of(start);
        if (header->p_flags & PF_W)
            last_byte = end;
        if ((header->p_flags & PF_W) && end > relro_end && n_writable < COUNT_OF(writable))
            writable[n_writable++] = (struct load_segment){
                address_of(size_max(start, relro_end) & ~(page - 1)),
                address_of(round_up(start + header->p_filesz, page)),
                address_of(round_up(end, page)),
            };
    }
    data.start = n_writable ? writable[0].start : data.constants;
    data.end = n_writable ? writable[n_writable - 1].end : data.constants;
    data.extent = n_writable ? last_byte - (uintptr_t)data.start : 0;
    data.bias = program->dlpi_addr;
    data.headers = first;
    data.n_headers = program->dlpi_phnum;
    return 1;
}

/* A sanitizer would report reads of the red zones between variables, so this is not instrumented
 * and does not call memcpy. It skips zero words, so that a page of zeroes takes no memory. */
__attribute__((no_sanitize("address", "thread"))) static void
copy_pages(char *target, const char *source, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = *(const volatile uint64_t *)(source + at);
        if (word)
            *(uint64_t *)(target + at) = word;
    }
}

/* Skips pages that the kernel says were never touched: a large bss would take long to read. */
static void copy_touched(char *copy, struct load_segment part, int pagemap)
{
    uint64_t entries[512];
    for (char *at = part.start; at < part.end;) {
        size_t count = size_min((size_t)(part.end - at) / page, COUNT_OF(entries));
        off_t offset = (off_t)((uintptr_t)at / page * sizeof *entries);
        size_t bytes = count * sizeof *entries;
        bool known = pagemap >= 0 && pread(pagemap, entries, bytes, offset) == (ssize_t)bytes;
        for (size_t i = 0; i < count; i++, at += page)
            if (at < part.zeroed || !known || entries[i] >> 62) /* present or swapped */
                copy_pages(copy + (at - data.start), at, page);
    }
}

/* Moves a copy's pages to the addresses of the program's data. It uses the raw system call, since a
 * sanitizer's mremap would forget the variables' red zones. */
static void replace_with(char *copy)
{
    for (const struct load_segment *part = writable; part < writable + n_writable; part++) {
        size_t size = (size_t)(part->end - part->start);
        if (syscall(SYS_mremap, copy + (part->start - data.start), size, size,
                    MREMAP_MAYMOVE | MREMAP_FIXED, part->start) == -1)
            log_fatal("cannot remap the program's global variables");
    }
    for (size_t i = 1; i < n_writable; i++) /* what lay between the segments */
        munmap(copy + (writable[i - 1].end - data.start),
               (size_t)(writable[i].start - writable[i - 1].end));
}

/* A forked child must not share the parent's globals, so it gets a private copy. The copy is made
 * before the fork: afterwards the parent could change the shared pages before the child copied
 * them. */
static void copy_before_fork(void)
{
    fork_copy = NULL;
    if (data.fd < 0)
        return;
    off_t size = data.end - data.start;
    fork_copy = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (fork_copy == MAP_FAILED)
        log_fatal("fork: no memory for the child's global variables");

    /* Skip the memfd's holes, since reading one would allocate it. That needs the descriptor, which
     * the program may have closed or reused. */
    struct stat file;
    bool ours = fstat(data.fd, &file) == 0 && file.st_ino == inode;
    for (const struct load_segment *part = writable; part < writable + n_writable; part++) {
        off_t at = part->start - data.start, end = part->end - data.start;
        while (at < end) {
            off_t next = ours ? lseek(data.fd, at, SEEK_DATA) : at;
            if (next < 0 || next >= end)
                break;
            at = ours ? lseek(data.fd, next, SEEK_HOLE) : end;
            at = at > next && at < end ? at : end;
            copy_pages(fork_copy + next, data.start + next, (size_t)(at - next));
        }
    }
}

static void drop_copy_in_parent(void)
{
    if (fork_copy)
        munmap(fork_copy, (size_t)(data.end - data.start));
}

static void adopt_copy_in_child(void)
{
    if (fork_copy)
        replace_with(fork_copy);
    data.fd = -1;
}

static bool is_only_thread(void)
{
    struct stat tasks; /* its link count is the number of threads plus 2 */
    return stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink == 3;
}

static void move_to_memfd(void)
{
    size_t size = (size_t)(data.end - data.start);
    int fd = memory_create("peal-globals", size);
    if (fd < 0)
        return;
    struct stat file;
    char *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (copy == MAP_FAILED || fstat(fd, &file) != 0) {
        close(fd);
        return;
    }
    int pagemap = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);

    /* A signal handler's write between the copy and the move would be lost. */
    sigset_t signals = signals_block();
    for (size_t i = 0; i < n_writable; i++)
        copy_touched(copy, writable[i], pagemap);
    replace_with(copy);
    signals_restore(&signals);

    if (pagemap >= 0)
        close(pagemap);
    data.fd = fd;
    inode = file.st_ino;
    pthread_atfork(copy_before_fork, drop_copy_in_parent, adopt_copy_in_child);
}

/* Runs before main, while there is no other thread whose writes could be lost. It does nothing with
 * a static libc (AT_BASE is 0), whose state lies among the program's globals. Its fork writes that
 * state before any handler runs, which would corrupt the parent. */
__attribute__((constructor)) static void prepare_data_segment(void)
{
    int saved_errno = errno;
    page = (size_t)sysconf(_SC_PAGESIZE);
    dl_iterate_phdr(find_writable_segments, NULL);
    if (n_writable && launch_present() && getauxval(AT_BASE) && is_only_thread())
        move_to_memfd();
    errno = saved_errno;
}

const struct data_segment *data_segment_get(void)
{
    return &data;
}
