/* PageRank of a directed graph, from an edge list as edge_list.h reads it. A PE's vertex r gets the
 * number r * n_pes + pe, which is its index in a cyclic array. In each round one call adds every
 * vertex's share of its rank to all its targets.
 *
 *     pealcc -O2 pagerank.c -lz -o pagerank && pealrun -n 4 ./pagerank wiki-Vote.txt.gz */
#define PROGRAM "pagerank"
#include <inttypes.h>
#include <time.h>

#include "graph.h"

#define DAMPING 0.85

/* This PE's rows of the adjacency matrix, in compressed sparse row form. */
struct matrix {
    size_t rows, *row_starts;
    uint32_t *targets;
};

static int by_id(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Vertices are numbered in the order of their ids, since neighbors often have close ones. */
static struct matrix matrix_of(const struct graph *graph)
{
    size_t me = (size_t)peal_my_pe(), n_pes = (size_t)peal_n_pes(), rows = graph->vertices.count;
    if (rows > UINT32_MAX / n_pes)
        fail("there are too many vertices for 32-bit numbers");
    if (rows)
        qsort(graph->vertices.at, rows, sizeof(uint64_t), by_id);
    for (uint64_t row = 0, number = me; row < rows; row++, number += n_pes)
        require(peal_map_update(0, graph->map, PEAL_MAP_PUT, &graph->vertices.at[row],
                                sizeof(uint64_t), &number));
    graph_translate(graph, graph->ends);

    /* A counting sort: each row's end moves back to its start as its edges are placed. */
    const uint64_t *ends = graph->ends.at;
    size_t *starts = allocated(calloc(rows + 1, sizeof *starts));
    uint32_t *targets = allocated(calloc(graph->ends.count / 2 + 1, sizeof *targets));
    for (size_t i = 0; i < graph->ends.count; i += 2)
        starts[ends[i] / n_pes]++;
    for (size_t row = 0; row < rows; row++)
        starts[row + 1] += starts[row];
    for (size_t i = graph->ends.count; i > 0; i -= 2)
        targets[--starts[ends[i - 2] / n_pes]] = (uint32_t)ends[i - 1];
    return (struct matrix){rows, starts, targets};
}

/* `sums` is this PE's part of `array`, and is zero before and after. `ranks` holds each vertex's
 * share for one target while the round lasts. */
static void run_round(struct matrix matrix, double vertices, peal_array array, double *sums,
                      double *ranks)
{
    double dangling = 0;
    for (size_t row = 0; row < matrix.rows; row++) {
        size_t degree = matrix.row_starts[row + 1] - matrix.row_starts[row];
        if (degree)
            ranks[row] /= (double)degree;
        else
            dangling += ranks[row];
    }
    require(peal_scatter_rows(0, array, PEAL_ADD, matrix.targets, matrix.row_starts, matrix.rows,
                              ranks));
    require(peal_allreduce(&dangling, 1, PEAL_DOUBLE, PEAL_ADD)); /* also completes the adds */

    double jump = (1 - DAMPING) / vertices, spread = dangling / vertices;
    for (size_t row = 0; row < matrix.rows; row++) {
        ranks[row] = jump + DAMPING * (sums[row] + spread);
        sums[row] = 0;
    }
}

static void print_vertex(const peal_map_entry *entry, void *place)
{
    uint64_t id;
    memcpy(&id, entry->key, sizeof id);
    if (peal_my_pe() == 0)
        printf("%2d. vertex %" PRIu64 ": %.15g\n", ++*(int *)place, id, *(double *)entry->value);
}

static void print_top(struct ids vertices, const double *ranks)
{
    peal_map map;
    peal_map_options options = {.size = sizeof options, .value_type = PEAL_DOUBLE};
    require(peal_map_create(&options, &map));
    require(peal_map_update_many(0, map, PEAL_MAP_PUT, vertices.at, NULL, vertices.count, ranks));
    require(peal_map_top(map, 10, print_vertex, &(int){0}));
}

static double seconds_at_barrier(void)
{
    struct timespec now;
    require(peal_barrier());
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int main(int argc, char **argv)
{
    require(peal_init());
    char *rest = "";
    bool has_rounds = argc == 4 && strcmp(argv[1], "-n") == 0;
    long rounds = has_rounds ? strtol(argv[2], &rest, 10) : 20;
    bool is_valid =
        has_rounds ? !*rest && rounds > 0 && rounds <= INT32_MAX : argc == 2 && argv[1][0] != '-';
    if (peal_my_pe() == 0 && !is_valid)
        fail("usage: pagerank [-n ROUNDS] EDGES, with ROUNDS of 1 or more");
    struct graph graph = graph_read(argv[argc - 1]);
    struct matrix matrix = matrix_of(&graph);
    free(graph.ends.at);

    /* The sums are updated at random, so they gain from the heap's huge pages. */
    uint64_t most_rows = matrix.rows;
    require(peal_allreduce(&most_rows, 1, PEAL_UINT64, PEAL_MAX));
    double *sums, *ranks;
    require(peal_alloc(most_rows * sizeof *sums, (void **)&sums));
    require(peal_alloc(most_rows * sizeof *ranks, (void **)&ranks));
    peal_array_options options = {
        .size = sizeof options, .type = PEAL_DOUBLE, .distribution = PEAL_CYCLIC};
    peal_array array;
    require(peal_array_register(sums, most_rows, &options, &array));

    double start = seconds_at_barrier();
    for (size_t row = 0; row < matrix.rows; row++)
        ranks[row] = 1 / (double)graph.n_vertices;
    for (long round = 0; round < rounds; round++)
        run_round(matrix, (double)graph.n_vertices, array, sums, ranks);
    double seconds = seconds_at_barrier() - start;

    if (peal_my_pe() == 0)
        printf("%" PRIu64 " vertices, %" PRIu64 " edges\n%ld rounds in %.3f s\n", graph.n_vertices,
               graph.n_edges, rounds, seconds);
    print_top(graph.vertices, ranks);
    free(graph.vertices.at);
    free(matrix.row_starts);
    free(matrix.targets);
    require(peal_finalize());
    return 0;
}
