/* Regions: PE 0 lends the others a scoreboard from malloc, and each enters its score.
 *
 *     pealcc regions.c -o regions && pealrun -n 4 ./regions */
#include <peal.h>
#include <stdio.h>
#include <stdlib.h>

struct board {
    int64_t entries;
    double best;
};

/* Symmetric, so that the others can fetch it from PE 0. */
static peal_key published;

static void check(peal_status status)
{
    if (status != PEAL_OK) {
        fprintf(stderr, "regions: %s\n", peal_status_string(status));
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    check(peal_init());
    int me = peal_my_pe();
    struct board *board = NULL;
    if (me == 0) {
        board = calloc(1, sizeof *board);
        check(board ? peal_region_register(board, sizeof *board, &published) : PEAL_ERR_MEMORY);
    }
    check(peal_barrier());
    peal_key key;
    check(peal_get(0, &key, &published, sizeof key));

    /* Draw a number without waiting for it, and post the score meanwhile. */
    int64_t number;
    peal_request *request;
    peal_async async = {.size = sizeof async, .request = &request};
    check(peal_region_atomic(&key, offsetof(struct board, entries), PEAL_INT64, PEAL_INC, NULL,
                             &number, &async));
    double score = 1.5 * me;
    check(peal_region_atomic(&key, offsetof(struct board, best), PEAL_DOUBLE, PEAL_MAX, &score,
                             NULL, NULL));
    check(peal_request_wait(&request));
    check(peal_flush(0)); /* a posted operation's error would show here */
    printf("PE %d made entry %d\n", me, (int)number);
    check(peal_barrier());

    int wrong = 0;
    if (board) {
        check(peal_region_unregister(&key));
        wrong = board->entries != peal_n_pes() || board->best != 1.5 * (peal_n_pes() - 1);
        printf("The best score is %g: %s\n", board->best, wrong ? "WRONG" : "correct");
        free(board);
    }
    check(peal_finalize());
    return wrong;
}
