/* PEs compare build ids first. Only if those differ do they read their symbol tables. */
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

/* A hash of the program's segment sizes and ELF notes, which usually hold the linker's build id. */
static uint64_t identity(bool *has_build_id)
{
    const struct data_segment *data = data_segment_get();
    uint64_t hash = 0;
    *has_build_id = false;
    for (const ElfW(Phdr) *part = data->headers; part < data->headers + data->n_headers; part++) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): ELF gives addresses as numbers
        const unsigned char *at = (const unsigned char *)(data->bias + part->p_vaddr);
        const unsigned char *end = at + part->p_filesz;
        hash = hash_mix(hash, part->p_memsz);
        while (part->p_type == PT_NOTE && end - at >= (ptrdiff_t)sizeof(ElfW(Nhdr))) {
            const ElfW(Nhdr) *note = (const ElfW(Nhdr) *)at;
            size_t unit = size_max(4, part->p_align);
            size_t size =
                round_up(round_up(sizeof *note + note->n_namesz, unit) + note->n_descsz, unit);
            size = size_min(size, (size_t)(end - at));
            *has_build_id |= note->n_type == NT_GNU_BUILD_ID;
            hash = hash_bytes(hash, at, size);
            at += size;
        }
    }
    return hash;
}

/* False for the C library's variables, such as stderr. The linker copies those into a program only
 * if it uses them, so they may differ harmlessly. */
static bool is_the_programs(const struct symbol *symbol)
{
    return !strchr(symbol->name, '@') && strncmp(symbol->name, "__", 2) != 0 &&
           strcmp(symbol->name, "completed") != 0 &&
           strcmp(symbol->name, "_GLOBAL_OFFSET_TABLE_") != 0;
}

/* The list ends with a zeroed entry, which *count includes. For a stripped program *count is 0. */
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

static uint64_t hash_variables(uint64_t hash)
{
    uint64_t count;
    struct symbol *variables = own_variables(&count);
    for (size_t i = 0; i < count; i++)
        hash = hash_text(hash_mix(hash, variables[i].offset), variables[i].name);
    free(variables);
    return hash;
}

static void broadcast_from_pe0(const char *routine, void *data, size_t size)
{
    struct collective collective;
    coll_broadcast_start(&collective, routine, team_world(), 0, data, data, size, false);
    schedule_wait(&collective);
}

/* Collective. Returns -1 if the condition holds on no PE. */
static int lowest_pe_where(const char *routine, bool condition)
{
    uint64_t pe = coll_min_max_of(routine, condition ? (uint64_t)topology()->pe : UINT64_MAX).min;
    return pe == UINT64_MAX ? -1 : (int)pe;
}

static void add_variable(struct text *text, int pe, const struct symbol *variable)
{
    if (variable->size)
        text_add(text, "PE %d has %.47s (%" PRIu64 " bytes at offset %" PRIu64 ")", pe,
                 variable->name, variable->size, variable->offset);
    else
        text_add(text, "PE %d has no more", pe);
}

static void find_difference(struct text *text, const struct symbol *mine, const struct symbol *pe0)
{
    while (mine->size && mine->offset == pe0->offset && mine->size == pe0->size &&
           strncmp(mine->name, pe0->name, sizeof mine->name) == 0)
        mine++, pe0++;
    if (!mine->size && !pe0->size)
        return;
    add_variable(text, topology()->pe, mine);
    text_add(text, " where ");
    add_variable(text, 0, pe0);
}

/* Each PE compares itself with PE 0, and the lowest PE that differs reports it. */
static COLD void compare_programs(const char *routine, uint64_t own_identity)
{
    struct program mine = {own_identity, data_segment_get()->extent, 0, ""};
    struct symbol *variables = own_variables(&mine.n_symbols);
    (void)snprintf(mine.name, sizeof mine.name, "%s", program_invocation_name);
    struct program pe0 = mine;
    broadcast_from_pe0(routine, &pe0, sizeof pe0);
    struct symbol *pe0_variables = must_calloc(pe0.n_symbols + 1, sizeof *pe0_variables);
    if (topology()->pe == 0)
        memcpy(pe0_variables, variables, mine.n_symbols * sizeof *pe0_variables);
    broadcast_from_pe0(routine, pe0_variables, pe0.n_symbols * sizeof *pe0_variables);

    struct text difference = {0};
    bool is_other_program = mine.identity != pe0.identity,
         stripped = !mine.n_symbols || !pe0.n_symbols;
    if (is_other_program && !stripped)
        find_difference(&difference, variables, pe0_variables);
    else if (is_other_program && mine.extent != pe0.extent)
        text_add(&difference, "they take %" PRIu64 " bytes on PE %d and %" PRIu64 " on PE 0",
                 mine.extent, topology()->pe, pe0.extent);
    int differs = lowest_pe_where(routine, difference.length > 0);
    int uncomparable = lowest_pe_where(routine, is_other_program && stripped);
    if (differs == topology()->pe)
        log_fatal("%s: PE %d runs %s and PE 0 runs %.103s, whose global variables do not match: %s",
                  routine, topology()->pe, mine.name, pe0.name, difference.chars);
    if (uncomparable == topology()->pe && differs < 0)
        log_line("warning: PE %d runs %s and PE 0 runs %.103s; without symbol tables their global "
                 "variables cannot be compared",
                 topology()->pe, mine.name, pe0.name);
    free(variables);
    free(pe0_variables);
    coll_barrier(routine, team_world());
}

void executable_check(const char *routine)
{
    bool has_build_id;
    uint64_t own = identity(&has_build_id);
    if (!has_build_id && topology()->n_pes > 1)
        own = hash_variables(own);
    struct min_max all[] = {min_max_of(own), min_max_of(bounds_enabled())};
    const struct min_max *identities = &all[0], *checks = &all[1];
    coll_min_max(routine, team_world(), signature_of(COLLECTIVE_SET_UP, 0, 0), all, COUNT_OF(all));
    if (checks->min != checks->max) {
        int on = lowest_pe_where(routine, bounds_enabled());
        int off = lowest_pe_where(routine, !bounds_enabled());
        if (topology()->pe == 0)
            log_fatal("%s: PEAL_CHECK is on for PE %d and off for PE %d", routine, on, off);
        coll_barrier(routine, team_world()); /* until PE 0 has ended the job */
    }
    if (identities->min != identities->max)
        compare_programs(routine, own);
}
