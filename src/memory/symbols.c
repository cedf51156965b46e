#include "memory/symbols.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "memory/data_segment.h"

static struct symbol *symbols;
static size_t n_symbols;

struct file {
    const char *bytes;
    size_t size;
};

/* A range of the file, or NULL if it runs past the end. */
static const void *part_of(struct file file, uint64_t offset, uint64_t size)
{
    return offset <= file.size && size <= file.size - offset ? file.bytes + offset : NULL;
}

static int by_offset_then_size(const void *left, const void *right)
{
    const struct symbol *a = left, *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return a->size != b->size ? (a->size > b->size ? -1 : 1) : strcmp(a->name, b->name);
}

static void merge_overlapping(void)
{
    size_t kept = 0;
    qsort(symbols, n_symbols, sizeof *symbols, by_offset_then_size);
    for (size_t i = 0; i < n_symbols; i++) {
        struct symbol *last = &symbols[kept ? kept - 1 : 0];
        if (!kept || symbols[i].offset >= last->offset + last->size)
            symbols[kept++] = symbols[i];
        else
            last->size = size_max(last->size, symbols[i].offset + symbols[i].size - last->offset);
    }
    n_symbols = kept;
}

static void read_table(struct file file, const ElfW(Shdr) * table, const ElfW(Shdr) * strings)
{
    const struct data_segment *data = data_segment_get();
    const ElfW(Sym) *entries = part_of(file, table->sh_offset, table->sh_size);
    const char *names = part_of(file, strings->sh_offset, strings->sh_size);
    size_t count = entries && names ? table->sh_size / sizeof *entries : 0;
    symbols = must_calloc(count, sizeof *symbols);
    for (size_t i = 0; i < count; i++) {
        uint64_t offset = data->bias + entries[i].st_value - (uintptr_t)data->start;
        if (ELF64_ST_TYPE(entries[i].st_info) != STT_OBJECT || !entries[i].st_size ||
            offset >= (size_t)(data->end - data->start) || entries[i].st_name >= strings->sh_size)
            continue;
        struct symbol *symbol = &symbols[n_symbols++];
        *symbol = (struct symbol){offset, entries[i].st_size, ""};
        strncpy(symbol->name, names + entries[i].st_name,
                size_min(sizeof symbol->name - 1, strings->sh_size - entries[i].st_name));
        /* GCC numbers a function's static variables, as in "count.3". */
        char *number = strrchr(symbol->name, '.');
        if (number && number > symbol->name && !number[1 + strspn(number + 1, "0123456789")])
            *number = '\0';
    }
    merge_overlapping();
    symbols = must_realloc(symbols, n_symbols * sizeof *symbols);
}

static void read_program(struct file file)
{
    const struct data_segment *data = data_segment_get();
    const ElfW(Ehdr) *header = part_of(file, 0, sizeof *header);
    size_t size = data->n_headers * sizeof *data->headers;
    const void *headers = header ? part_of(file, header->e_phoff, size) : NULL;
    if (!headers || memcmp(headers, data->headers, size) != 0)
        return; /* the program was started as an argument of ld.so, so this file is ld.so */
    const ElfW(Shdr) *sections = part_of(file, header->e_shoff, header->e_shnum * sizeof *sections);
    for (size_t i = 0; sections && i < header->e_shnum && !symbols; i++)
        if (sections[i].sh_type == SHT_SYMTAB && sections[i].sh_link < header->e_shnum)
            read_table(file, &sections[i], &sections[sections[i].sh_link]);
}

static void load(void)
{
    int fd = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    struct stat status;
    size_t size = fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    if (bytes == MAP_FAILED)
        return;
    read_program((struct file){bytes, size});
    munmap(bytes, size);
}

const struct symbol *symbols_all(size_t *count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    *count = n_symbols;
    return symbols;
}

static int compare_with_offset(const void *key, const void *member)
{
    const struct symbol *symbol = member;
    uint64_t offset = *(const uint64_t *)key;
    return offset < symbol->offset ? -1 : offset - symbol->offset >= symbol->size;
}

const struct symbol *symbols_find(const void *address)
{
    size_t count;
    const struct symbol *all = symbols_all(&count);
    uint64_t offset = (uintptr_t)address - (uintptr_t)data_segment_get()->start;
    return count ? bsearch(&offset, all, count, sizeof *all, compare_with_offset) : NULL;
}
