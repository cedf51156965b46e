/* PageRank of a directed graph, from an edge list as edge_list.h reads it. Vertices are numbered in
 * the order in which they first occur, and vertex v lives on PE v % n_pes with the edges that leave
 * it. In each round one call adds every vertex's share of its rank to all its targets.
 *
 *     pealcc -O2 pagerank.c -lz -o pagerank && pealrun -n 4 ./pagerank wiki-Vote.txt.gz */
#include <inttypes.h>
#include <peal.h>
#include <shmem.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#include "edge_list.h"

#define DAMPING 0.85
#define TOP 10

/* The ids that occur, and a hash table of twice their room that holds each one's number plus 1. */
struct numbering {
    uint64_t *ids;
    uint32_t *table;
    size_t count, room;
};

/* This PE's rows of the adjacency matrix, in compressed sparse row form. */
struct graph {
    struct numbering vertices;
    size_t edges, rows;
    size_t *row_starts;
    uint32_t *targets;
};

struct score {
    double rank;
    uint64_t id;
};

static size_t me, n_pes;

static void require(peal_status status)
{
    if (status != PEAL_OK) {
        fprintf(stderr, "pagerank: %s\n", peal_status_string(status));
        exit(EXIT_FAILURE);
    }
}

static void *allocated(void *memory)
{
    require(memory ? PEAL_OK : PEAL_ERR_MEMORY);
    return memory;
}

/* Collective. If any PE gives a message, the first such prints it and all of them exit. */
static void stop_on_error(const char *message)
{
    static size_t first;
    first = *message ? me : n_pes;
    shmem_size_min_reduce(SHMEM_TEAM_WORLD, &first, &first, 1);
    if (first == n_pes)
        return;
    if (first == me)
        fprintf(stderr, "pagerank: %s\n", message);
    shmem_finalize();
    exit(first == me ? EXIT_FAILURE : EXIT_SUCCESS);
}

static uint32_t *entry_for(const struct numbering *known, uint64_t id)
{
    size_t mask = 2 * known->room - 1, at = (id ^ id >> 32) * 0x9e3779b97f4a7c15U >> 31 & mask;
    while (known->table[at] && known->ids[known->table[at] - 1] != id)
        at = (at + 1) & mask;
    return &known->table[at];
}

static uint32_t number_of(struct numbering *known, uint64_t id)
{
    if (known->count == known->room) {
        known->room = known->room ? 2 * known->room : 256;
        known->ids = allocated(realloc(known->ids, known->room * sizeof *known->ids));
        free(known->table);
        known->table = allocated(calloc(2 * known->room, sizeof *known->table));
        for (uint32_t number = 0; number < known->count; number++)
            *entry_for(known, known->ids[number]) = number + 1;
    }
    uint32_t *entry = entry_for(known, id);
    if (!*entry) {
        require(known->count < UINT32_MAX ? PEAL_OK : PEAL_ERR_LIMIT);
        known->ids[known->count++] = id;
        *entry = (uint32_t)known->count;
    }
    return *entry - 1;
}

/* Every PE reads the whole file, so all number the vertices alike, and keeps its own edges. */
static struct graph read_graph(const char *path)
{
    struct stat file;
    bool is_pipe = stat(path, &file) == 0 && S_ISFIFO(file.st_mode);
    stop_on_error(is_pipe && n_pes > 1 ? "each PE reads all the edges: give a file, not a pipe"
                                       : "");

    struct graph graph = {0};
    struct edge {
        uint32_t row, target;
    } *own = NULL;
    size_t count = 0;
    struct edge_list list;
    edge_list_open(&list, path);
    for (uint64_t source = 0, target = 0; edge_list_next(&list, &source, &target);) {
        uint32_t from = number_of(&graph.vertices, source), to = number_of(&graph.vertices, target);
        if (from % n_pes != me)
            continue;
        if ((count & (count - 1)) == 0) /* full at each power of two */
            own = allocated(realloc(own, (2 * count + 1) * sizeof *own));
        own[count++] = (struct edge){(uint32_t)(from / n_pes), to};
    }
    edge_list_close(&list);
    stop_on_error(list.error);

    /* A counting sort: each row's end moves back to its start as its edges are placed. */
    graph.edges = list.edges;
    graph.rows = (graph.vertices.count + n_pes - 1 - me) / n_pes;
    graph.row_starts = allocated(calloc(graph.rows + 1, sizeof *graph.row_starts));
    graph.targets = allocated(calloc(count + 1, sizeof *graph.targets));
    for (size_t i = 0; i < count; i++)
        graph.row_starts[own[i].row]++;
    for (size_t row = 0; row < graph.rows; row++)
        graph.row_starts[row + 1] += graph.row_starts[row];
    while (count-- > 0)
        graph.targets[--graph.row_starts[own[count].row]] = own[count].target;
    free(own);
    return graph;
}

/* `sums` is this PE's part of `array`, and is zero before and after. `ranks` holds each vertex's
 * share for one target while the round lasts. */
static void run_round(const struct graph *graph, peal_array array, double *sums, double *ranks)
{
    double own_dangling = 0, vertices = (double)graph->vertices.count;
    for (size_t row = 0; row < graph->rows; row++) {
        size_t degree = graph->row_starts[row + 1] - graph->row_starts[row];
        if (degree)
            ranks[row] /= (double)degree;
        else
            own_dangling += ranks[row];
    }
    /* No PE gets past the reduction, and adds to a sum, before every PE has zeroed its own. */
    static double dangling;
    dangling = own_dangling;
    shmem_double_sum_reduce(SHMEM_TEAM_WORLD, &dangling, &dangling, 1);
    require(peal_scatter_rows(0, array, PEAL_ADD, graph->targets, graph->row_starts, graph->rows,
                              ranks));
    require(peal_context_barrier(0));

    double jump = (1 - DAMPING) / vertices, spread = dangling / vertices;
    for (size_t row = 0; row < graph->rows; row++) {
        ranks[row] = jump + DAMPING * (sums[row] + spread);
        sums[row] = 0;
    }
}

static int by_rank(const void *left, const void *right)
{
    const struct score *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank > b->rank ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

/* PE 0 picks the best from each PE's best, which are padded with ranks of 0. */
static void print_top(const struct graph *graph, peal_array array, const double *ranks)
{
    struct score *own = allocated(calloc(graph->rows + TOP, sizeof *own));
    for (uint64_t row = 0, vertex; row < graph->rows; row++) {
        require(peal_global_index(peal_at(array, (int)me, row), &vertex));
        own[row] = (struct score){ranks[row], graph->vertices.ids[vertex]};
    }
    qsort(own, graph->rows, sizeof *own, by_rank);
    struct score *best;
    require(peal_alloc(n_pes * TOP * sizeof *best, (void **)&best));
    require(peal_put(0, best + me * TOP, own, TOP * sizeof *best));
    require(peal_barrier());
    if (me == 0) {
        qsort(best, n_pes * TOP, sizeof *best, by_rank);
        for (size_t i = 0; i < TOP && i < graph->vertices.count; i++)
            printf("%2zu. vertex %" PRIu64 ": %.15g\n", i + 1, best[i].id, best[i].rank);
    }
    free(own);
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
    shmem_init(); /* starts peal.h's calls too; OpenSHMEM is here for its reductions */
    me = (size_t)peal_my_pe();
    n_pes = (size_t)peal_n_pes();
    char *rest = "";
    bool has_rounds = argc == 4 && strcmp(argv[1], "-n") == 0;
    long rounds = has_rounds ? strtol(argv[2], &rest, 10) : 20;
    bool is_valid =
        has_rounds ? !*rest && rounds > 0 && rounds <= INT32_MAX : argc == 2 && argv[1][0] != '-';
    stop_on_error(is_valid ? "" : "usage: pagerank [-n ROUNDS] EDGES, with ROUNDS of 1 or more");
    struct graph graph = read_graph(argv[argc - 1]);

    /* The sums are updated at random, so they gain from the heap's huge pages. */
    size_t most_rows = (graph.vertices.count + n_pes - 1) / n_pes;
    double *sums, *ranks;
    require(peal_alloc(most_rows * sizeof *sums, (void **)&sums));
    require(peal_alloc(most_rows * sizeof *ranks, (void **)&ranks));
    peal_array_options options = {
        .size = sizeof options, .type = PEAL_DOUBLE, .distribution = PEAL_CYCLIC};
    peal_array array;
    require(peal_array_register(sums, graph.rows, &options, &array));

    double start = seconds_at_barrier();
    for (size_t row = 0; row < graph.rows; row++)
        ranks[row] = 1 / (double)graph.vertices.count;
    for (long round = 0; round < rounds; round++)
        run_round(&graph, array, sums, ranks);
    double seconds = seconds_at_barrier() - start;

    if (me == 0)
        printf("%zu vertices, %zu edges\n%ld rounds in %.3f s\n", graph.vertices.count, graph.edges,
               rounds, seconds);
    print_top(&graph, array, ranks);
    free(graph.vertices.ids);
    free(graph.vertices.table);
    free(graph.row_starts);
    free(graph.targets);
    shmem_finalize();
    return 0;
}
