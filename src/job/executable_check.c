/* Copies of one executable match. Only PEs that run different ones read their symbol tables. */
#include "job/executable_check.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/log.h"
#include "base/text.h"
#include "coll/collective.h"
#include "memory/bounds.h"
#include "memory/data_segment.h"
#include "memory/symbols.h"
#include "transport/topology.h"

struct program {
    uint64_t identity, extent, n_symbols;
    char name[104];
};

static uint64_t hash_bytes(uint64_t hash, const unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = hash_mix(hash, bytes[i]);
    return hash;
}

/* The notes hold the linker's hash of the whole program. */
static uint64_t identity(bool *is_certain)
{
    const struct image *image = image_of_program();
    uint64_t hash = 0;
    *is_certain = false;
    for (const ElfW(Phdr) *part = image->headers; part < image->headers + image->n_headers;
         part++) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): ELF gives addresses as numbers
        const unsigned char *at = (const unsigned char *)(image->bias + part->p_vaddr);
        const unsigned char *end = at + part->p_filesz;
        hash = hash_mix(hash, part->p_memsz);
        while (part->p_type == PT_NOTE && end - at >= (ptrdiff_t)sizeof(ElfW(Nhdr))) {
            const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)at;
            size_t unit = size_max(4, part->p_align);
            size_t size =
                round_up(round_up(sizeof *note + note->n_namesz, unit) + note->n_descsz, unit);
            size = size_min(size, (size_t)(end - at));
            *is_certain |= note->n_type == NT_GNU_BUILD_ID;
            hash = hash_bytes(hash, at, size);
            at += size;
        }
    }
    return hash;
}

/* Not so the C library's variables, such as stderr, which a program holds only if it names them. */
static bool is_the_programs(const struct symbol *symbol)
{
    return !strchr(symbol->name, '@') && strncmp(symbol->name, "__", 2) != 0 &&
           strcmp(symbol->name, "completed") != 0 &&
           strcmp(symbol->name, "_GLOBAL_OFFSET_TABLE_") != 0;
}

/* Ends with an empty one, which is counted unless the program is stripped. */
static struct symbol *own_variables(uint64_t *count)
{
    size_t n_all;
    const struct symbol *all = symbols_all(&n_all);
    struct symbol *variables = must_calloc(n_all + 1, sizeof *variables);
    *count = 0;
    for (size_t i = 0; i < n_all; i++)
        if (is_the_programs(&all[i]))
            variables[(*count)++] = all[i];
    *count += n_all > 0;
    return variables;
}

static uint64_t identity_by_variables(uint64_t hash)
{
    uint64_t count;
    struct symbol *variables = own_variables(&count);
    for (size_t i = 0; i < count; i++)
        hash = hash_text(hash_mix(hash, variables[i].offset), variables[i].name);
    free(variables);
    return hash;
}

static void take_from_first(const char *routine, void *data, size_t size)
{
    struct collective collective;
    collective_broadcast_start(&collective, routine, team_world(), 0, data, data, size, false);
    schedule_end(&collective);
}

static void add_variable(struct text *text, int pe, const struct symbol *variable)
{
    if (variable->size)
        text_add(text, "PE %d has %.47s (%" PRIu64 " bytes at offset %" PRIu64 ")", pe,
                 variable->name, variable->size, variable->offset);
    else
        text_add(text, "PE %d has no more", pe);
}

static void find_difference(struct text *text, const struct symbol *mine,
                            const struct symbol *first)
{
    while (mine->size && mine->offset == first->offset && mine->size == first->size &&
           strncmp(mine->name, first->name, sizeof mine->name) == 0)
        mine++, first++;
    if (!mine->size && !first->size)
        return;
    add_variable(text, topology()->pe, mine);
    text_add(text, " where ");
    add_variable(text, 0, first);
}

/* Each PE compares itself with PE 0, and the first that differs speaks. */
static COLD void compare_programs(const char *routine, uint64_t own_identity)
{
    struct program mine = {own_identity, image_of_program()->extent, 0, ""};
    struct symbol *variables = own_variables(&mine.n_symbols);
    (void)snprintf(mine.name, sizeof mine.name, "%s", program_invocation_name);
    struct program first = mine;
    take_from_first(routine, &first, sizeof first);
    struct symbol *theirs = must_calloc(first.n_symbols + 1, sizeof *theirs);
    if (topology()->pe == 0)
        memcpy(theirs, variables, mine.n_symbols * sizeof *theirs);
    take_from_first(routine, theirs, first.n_symbols * sizeof *theirs);

    struct text difference = {0};
    bool other = mine.identity != first.identity, stripped = !mine.n_symbols || !first.n_symbols;
    if (other && !stripped)
        find_difference(&difference, variables, theirs);
    else if (other && mine.extent != first.extent)
        text_add(&difference, "they take %" PRIu64 " bytes on PE %d and %" PRIu64 " on PE 0",
                 mine.extent, topology()->pe, first.extent);
    uint64_t me = (uint64_t)topology()->pe;
    uint64_t speaker[] = {difference.length ? me : UINT64_MAX, other && stripped ? me : UINT64_MAX};
    collective_least(routine, speaker, COUNT_OF(speaker));
    if (speaker[0] == me)
        log_fatal("%s: PE %d runs %s and PE 0 runs %.103s, whose global variables do not match: %s",
                  routine, topology()->pe, mine.name, first.name, difference.chars);
    if (speaker[1] == me && speaker[0] == UINT64_MAX)
        log_line("warning: PE %d runs %s and PE 0 runs %.103s; without symbol tables their global "
                 "variables cannot be compared",
                 topology()->pe, mine.name, first.name);
    free(variables);
    free(theirs);
    collective_barrier(routine, team_world());
}

void executable_check(const char *routine)
{
    bool is_certain;
    uint64_t own = identity(&is_certain), me = (uint64_t)topology()->pe;
    if (!is_certain && topology()->n_pes > 1)
        own = identity_by_variables(own);
    uint64_t least[] = {own, ~own, bounds_checked ? me : UINT64_MAX,
                        bounds_checked ? UINT64_MAX : me};
    collective_least(routine, least, COUNT_OF(least));
    if (least[2] != UINT64_MAX && least[3] != UINT64_MAX) {
        if (topology()->pe == 0)
            log_fatal("%s: PEAL_CHECK is on for PE %" PRIu64 " and off for PE %" PRIu64, routine,
                      least[2], least[3]);
        collective_barrier(routine, team_world()); /* until PE 0 has ended the job */
    }
    if (least[0] != ~least[1])
        compare_programs(routine, own);
}
