/* The connected components of a graph, from an edge list as edge_list.h reads it. Edges count in
 * both directions, and a component is named by its least vertex. It prints the ten largest, or with
 * -a each vertex and its component.
 *
 * The map holds each vertex's parent in a forest. A round hooks each root onto the least root that
 * an edge joins it to, flattens the trees by pointer jumping, and moves each edge's ends to their
 * roots. Any two rounds halve the roots that still have an edge, and each jump halves a tree's
 * height. So a graph of n vertices takes O(log^2 n) steps, however long its paths are.
 *
 *     pealcc -O2 components.c -lz -o components && pealrun -n 4 ./components wiki-Vote.txt.gz */
#define PROGRAM "components"
#include <inttypes.h>

#include "graph.h"

static bool on_any_pe(int condition)
{
    require(peal_allreduce(&condition, 1, PEAL_INT32, PEAL_OR));
    return condition;
}

/* Also drops the edges that lie within a tree. */
static void hook(struct graph *graph)
{
    uint64_t *ends = graph->ends.at;
    size_t kept = 0;
    for (size_t i = 0; i < graph->ends.count; i += 2) {
        uint64_t a = ends[i], b = ends[i + 1], low = a < b ? a : b, high = a < b ? b : a;
        if (low == high)
            continue;
        require(peal_map_update(0, graph->map, PEAL_MAP_MIN, &high, sizeof high, &low));
        ends[kept++] = low;
        ends[kept++] = high;
    }
    graph->ends.count = kept;
}

/* `above` holds an ancestor of each vertex, or the vertex itself, and ends with its root. */
static void flatten(const struct graph *graph, struct ids above)
{
    while (on_any_pe(graph_translate(graph, above)))
        require(peal_map_update_many(0, graph->map, PEAL_MAP_PUT, graph->vertices.at, NULL,
                                     above.count, above.at));
}

static void print_component(const peal_map_entry *entry, void *unused)
{
    (void)unused;
    uint64_t root;
    memcpy(&root, entry->key, sizeof root);
    if (peal_my_pe() == 0)
        printf("component %" PRIu64 ": %" PRIu64 " vertices\n", root, *(uint64_t *)entry->value);
}

static void print_largest(const struct graph *graph, struct ids roots)
{
    uint64_t count;
    require(peal_map_clear(graph->map));
    require(peal_map_update_many(0, graph->map, PEAL_MAP_INC, roots.at, NULL, roots.count, NULL));
    require(peal_map_size(graph->map, &count));
    if (peal_my_pe() == 0)
        printf("%" PRIu64 " vertices, %" PRIu64 " edges, %" PRIu64 " components\n",
               graph->n_vertices, graph->n_edges, count);
    require(peal_map_top(graph->map, 10, print_component, NULL));
}

int main(int argc, char **argv)
{
    require(peal_init());
    bool prints_all = argc == 3 && strcmp(argv[1], "-a") == 0;
    if (peal_my_pe() == 0 && !prints_all && (argc != 2 || argv[1][0] == '-'))
        fail("usage: components [-a] EDGES");
    struct graph graph = graph_read(argv[argc - 1]);

    struct ids roots = {0};
    for (size_t i = 0; i < graph.vertices.count; i++)
        append(&roots, graph.vertices.at[i]);
    for (hook(&graph); on_any_pe(graph.ends.count > 0); hook(&graph)) {
        flatten(&graph, roots);
        graph_translate(&graph, graph.ends);
    }

    for (size_t i = 0; prints_all && i < roots.count; i++)
        printf("%" PRIu64 " %" PRIu64 "\n", graph.vertices.at[i], roots.at[i]);
    if (!prints_all)
        print_largest(&graph, roots);
    free(roots.at);
    free(graph.vertices.at);
    free(graph.ends.at);
    require(peal_finalize());
    return 0;
}
