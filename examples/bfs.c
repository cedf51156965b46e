/* Breadth-first search of a power-law graph. Vertex v lives on PE v % n_pes, with its edges.
 * A handler visits a vertex where it lives, so the search needs no locks and no atomics.
 *
 *     pealcc -O2 bfs.c -o bfs && pealrun -n 4 ./bfs */
#include <peal.h>
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SCALE = 14,
    VERTICES = 1 << SCALE,
    EDGES = 8 * VERTICES,
    UNSEEN = 0 /* the root's level is 1 */
};

struct vertex {
    int level;
    size_t degree;
    uint64_t *neighbors;
};

static void require(peal_status status)
{
    if (status != PEAL_OK) {
        fprintf(stderr, "bfs: %s\n", peal_status_string(status));
        exit(EXIT_FAILURE);
    }
}

/* An R-MAT graph: each bit of an edge's ends is more often 0, so low vertices become hubs. */
static void draw_edge(uint64_t edge, uint64_t *from, uint64_t *to)
{
    uint64_t random = (edge + 1) * 0x9e3779b97f4a7c15U;
    *from = *to = 0;
    for (int bit = 0; bit < SCALE; bit++) {
        random = (random ^ random >> 31) * 0xbf58476d1ce4e5b9U;
        uint64_t percent = (random >> 32) % 100;
        *from = *from << 1 | (percent >= 76);
        *to = *to << 1 | ((percent >= 57 && percent < 76) || percent >= 95);
    }
}

static void on_edge(const peal_call *call)
{
    struct vertex *vertex = call->element;
    if ((vertex->degree & (vertex->degree - 1)) == 0) { /* full at each power of two */
        uint64_t *grown = realloc(vertex->neighbors, (2 * vertex->degree + 1) * sizeof *grown);
        require(grown ? PEAL_OK : PEAL_ERR_MEMORY);
        vertex->neighbors = grown;
    }
    vertex->neighbors[vertex->degree++] = *(const uint64_t *)call->payload;
}

static void on_visit(const peal_call *call)
{
    struct vertex *vertex = call->element;
    if (vertex->level == UNSEEN)
        vertex->level = *(const int *)call->payload;
}

/* The check: the same search on one PE, by sweeps over all the edges. */
static int count_wrong(const struct vertex *own, uint64_t me, uint64_t n_pes)
{
    static int levels[VERTICES] = {1};
    for (int level = 1, grew = 1; grew; level++) {
        grew = 0;
        for (uint64_t edge = 0, from, to; edge < EDGES; edge++) {
            draw_edge(edge, &from, &to);
            if (levels[from] == level && levels[to] == UNSEEN)
                grew = levels[to] = level + 1;
        }
    }
    int wrong = 0;
    for (uint64_t v = me; v < VERTICES; v += n_pes)
        wrong += own[v / n_pes].level != levels[v];
    return wrong;
}

int main(void)
{
    shmem_init(); /* starts peal.h's calls too; OpenSHMEM is here for its reduction */
    uint64_t me = (uint64_t)peal_my_pe(), n_pes = (uint64_t)peal_n_pes();
    uint64_t count = (VERTICES + n_pes - 1) / n_pes;
    static struct vertex own[VERTICES];
    peal_array_options options = {
        .size = sizeof options, .distribution = PEAL_CYCLIC, .item_size = sizeof own[0]};
    peal_array graph;
    peal_handler add_edge, visit;
    require(peal_array_register(own, count, &options, &graph));
    require(peal_handler_register(on_edge, sizeof(uint64_t), NULL, &add_edge));
    require(peal_handler_register(on_visit, sizeof(int), NULL, &visit));

    /* Each PE draws its share of the edges, and sends each to the vertex that it leaves. */
    for (uint64_t edge = me, from, to; edge < EDGES; edge += n_pes) {
        draw_edge(edge, &from, &to);
        require(peal_invoke(0, peal_at(graph, PEAL_GLOBAL, from), add_edge, &to, sizeof to, NULL));
    }
    require(peal_context_barrier(0));

    own[0].level = me == 0 ? 1 : UNSEEN;
    static long frontier = 1;
    for (int level = 1, next = 2; frontier > 0; level++, next++) {
        frontier = 0;
        for (const struct vertex *vertex = own; vertex < own + count; vertex++) {
            frontier += vertex->level == level;
            for (size_t i = 0; vertex->level == level && i < vertex->degree; i++) {
                peal_place neighbor = peal_at(graph, PEAL_GLOBAL, vertex->neighbors[i]);
                require(peal_invoke(0, neighbor, visit, &next, sizeof next, NULL));
            }
        }
        require(peal_context_barrier(0)); /* every visit of this level has run */
        shmem_long_sum_reduce(SHMEM_TEAM_WORLD, &frontier, &frontier, 1);
        if (me == 0 && frontier > 0)
            printf("level %d: %ld vertices\n", level, frontier);
    }

    int wrong = count_wrong(own, me, n_pes);
    printf("PE %d: %d wrong\n", peal_my_pe(), wrong);
    shmem_finalize();
    return wrong != 0;
}
