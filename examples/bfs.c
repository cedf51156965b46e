/* Breadth-first search of a power-law graph. Vertex v lives on PE v % n_pes, with its edges.
 * Streams carry edges and visits to where a vertex lives, so the search needs no locks.
 *
 *     pealcc -O2 bfs.c -o bfs && pealrun -n 4 ./bfs */
#include <peal.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SCALE = 14,
    VERTICES = 1 << SCALE,
    EDGES = 8 * VERTICES,
    UNSEEN = 0 /* the root's level is 1 */
};

static struct vertex {
    int level;
    size_t degree;
    uint32_t *neighbors;
} own[VERTICES];
static uint32_t n_pes;
static int current = 1; /* the level whose neighbors are being visited */

static void require(peal_status status)
{
    if (status != PEAL_OK) {
        fprintf(stderr, "bfs: %s\n", peal_status_string(status));
        exit(EXIT_FAILURE);
    }
}

/* An R-MAT graph: each bit of an edge's ends is more often 0, so low vertices become hubs. */
static void draw_edge(uint64_t edge, uint32_t *from, uint32_t *to)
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

static void on_edges(const peal_items *run)
{
    const uint32_t *edge = run->items;
    for (size_t i = 0; i < run->count; i++, edge += 2) {
        struct vertex *vertex = &own[edge[0] / n_pes];
        if ((vertex->degree & (vertex->degree - 1)) == 0) /* full at each power of two */
            vertex->neighbors = realloc(vertex->neighbors, (2 * vertex->degree + 1) * sizeof *edge);
        require(vertex->neighbors ? PEAL_OK : PEAL_ERR_MEMORY);
        vertex->neighbors[vertex->degree++] = edge[1];
    }
}

static void on_visits(const peal_items *run)
{
    const uint32_t *visited = run->items;
    for (size_t i = 0; i < run->count; i++)
        if (own[visited[i] / n_pes].level == UNSEEN)
            own[visited[i] / n_pes].level = current + 1;
}

/* The check: the same search on one PE, by sweeps over all the edges. */
static int count_wrong(uint32_t me)
{
    static int levels[VERTICES] = {1};
    for (int level = 1, grew = 1; grew; level++) {
        grew = 0;
        for (uint32_t edge = 0, from, to; edge < EDGES; edge++) {
            draw_edge(edge, &from, &to);
            if (levels[from] == level && levels[to] == UNSEEN)
                grew = levels[to] = level + 1;
        }
    }
    int wrong = 0;
    for (uint32_t v = me; v < VERTICES; v += n_pes)
        wrong += own[v / n_pes].level != levels[v];
    return wrong;
}

int main(void)
{
    require(peal_init());
    n_pes = (uint32_t)peal_n_pes();
    uint32_t me = (uint32_t)peal_my_pe(), edge[2];
    peal_stream edges, visits;
    peal_stream_options options = {
        .size = sizeof options, .item_size = sizeof edge, .handler = on_edges};
    require(peal_stream_create(&options, &edges));
    options.item_size = sizeof edge[0];
    options.handler = on_visits;
    require(peal_stream_create(&options, &visits));

    /* Each PE draws its share of the edges, and sends each to the vertex that it leaves. */
    for (uint32_t number = me; number < EDGES; number += n_pes) {
        draw_edge(number, &edge[0], &edge[1]);
        require(peal_stream_send(0, edges, (int)(edge[0] % n_pes), edge, sizeof edge));
    }
    require(peal_barrier());

    own[0].level = me == 0 ? 1 : UNSEEN;
    for (int frontier = 1; frontier > 0; current++) {
        frontier = 0;
        for (const struct vertex *vertex = own; vertex <= own + (VERTICES - 1) / n_pes; vertex++) {
            frontier += vertex->level == current;
            for (size_t i = 0; vertex->level == current && i < vertex->degree; i++) {
                uint32_t next = vertex->neighbors[i];
                require(peal_stream_send(0, visits, (int)(next % n_pes), &next, sizeof next));
            }
        }
        require(peal_allreduce(&frontier, 1, PEAL_INT32, PEAL_ADD)); /* also runs every visit */
        if (me == 0 && frontier > 0)
            printf("level %d: %d vertices\n", current, frontier);
    }

    int wrong = count_wrong(me);
    printf("PE %d: %d wrong\n", peal_my_pe(), wrong);
    require(peal_finalize());
    return wrong != 0;
}
