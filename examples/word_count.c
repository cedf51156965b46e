/* Three interfaces in one program: GASNet-EX gives each distinct word a number, HABU counts the
 * numbers, and OpenSHMEM adds up the result.
 *
 *     pealcc -DGASNET_SEQ word_count.c -o word_count && pealrun -n 4 ./word_count */
#include <gasnetex.h>
#include <habu.h>
#include <shmem.h>
#include <stdio.h>
#include <string.h>

enum {
    ON_WORD = GEX_AM_INDEX_BASE,
    ON_NUMBER,
    SLOTS = 64
};

static const char *const text[] = {"to", "be", "or", "not", "to", "be", "that", "is", "it"};
#define WORDS ((int)(sizeof text / sizeof text[0]))

static char known[SLOTS][16]; /* the words that this PE owns */
static int64_t counts[SLOTS];
static int slots[WORDS], answers;

static int owner_of(const char *word)
{
    return word[0] % shmem_n_pes();
}

/* A handler runs on the word's owner, inside any call there that waits or polls. */
static void on_word(gex_Token_t token, void *word, size_t size, gex_AM_Arg_t position)
{
    int slot = 0;
    while (known[slot][0] && strcmp(known[slot], word) != 0)
        slot++;
    memcpy(known[slot], word, size);
    gex_AM_ReplyShort(token, ON_NUMBER, 0, position, slot);
}

static void on_number(gex_Token_t token, gex_AM_Arg_t position, gex_AM_Arg_t slot)
{
    (void)token;
    slots[position] = slot;
    answers++;
}

int main(int argc, char **argv)
{
    gex_Client_t client;
    gex_EP_t endpoint;
    gex_TM_t team;
    gex_AM_Entry_t handlers[] = {
        {ON_WORD, (gex_AM_Fn_t)on_word, GEX_FLAG_AM_MEDIUM | GEX_FLAG_AM_REQUEST, 1, NULL,
         "on_word"},
        {ON_NUMBER, (gex_AM_Fn_t)on_number, GEX_FLAG_AM_SHORT | GEX_FLAG_AM_REPLY, 2, NULL,
         "on_number"},
    };
    shmem_init();
    habu_init(1);
    if (gex_Client_Init(&client, &endpoint, &team, "WORDS", &argc, &argv, 0) != GASNET_OK ||
        gex_EP_RegisterHandlers(endpoint, handlers, 2) != GASNET_OK)
        return 1;
    /* Collective, so every PE has its handlers before any sends. */
    habu_mem_t table = habu_register_memory(counts, sizeof counts[0], SLOTS);

    /* Every PE has the same text here. Ask each word's owner for its slot, then count it there. */
    for (int i = 0; i < WORDS; i++)
        gex_AM_RequestMedium(team, (gex_Rank_t)owner_of(text[i]), ON_WORD, text[i],
                             strlen(text[i]) + 1, GEX_EVENT_NOW, 0, i);
    GASNET_BLOCKUNTIL(answers == WORDS);
    for (int i = 0; i < WORDS; i++)
        habu_op(table, slots[i], owner_of(text[i]), HABU_INC, NULL, 0);
    habu_barrier(0); /* a PE that waits here still answers the others' requests */

    static int64_t totals[2]; /* distinct words, and all words */
    for (int slot = 0; known[slot][0]; slot++) {
        printf("%s: %lld\n", known[slot], (long long)counts[slot]);
        totals[0]++;
        totals[1] += counts[slot];
    }
    shmem_int64_sum_reduce(SHMEM_TEAM_WORLD, totals, totals, 2);
    int wrong = totals[0] != 7 || totals[1] != (int64_t)WORDS * shmem_n_pes();
    if (shmem_my_pe() == 0)
        printf("%lld words, %lld distinct: %s\n", (long long)totals[1], (long long)totals[0],
               wrong ? "WRONG" : "correct");
    shmem_finalize();
    return wrong;
}
