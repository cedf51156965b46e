/* Spreads an edge list over the job. A vertex lives on the PE that holds its id in a map, together
 * with the edges that leave it. Define PROGRAM, the name for messages, before including this. */
#ifndef GRAPH_H
#define GRAPH_H

#include <peal.h>
#include <stdlib.h>

#include "edge_list.h"

struct ids {
    uint64_t *at;
    size_t count;
};

struct graph {
    peal_map map;        /* from each vertex's id to a 64-bit value, at first the id itself */
    struct ids vertices; /* those on this PE */
    struct ids ends;     /* the source and the target of each edge on this PE */
    uint64_t n_vertices, n_edges; /* in the whole graph */
};

/* The launcher ends the other PEs. */
static _Noreturn void fail(const char *message)
{
    fprintf(stderr, PROGRAM ": %s\n", message);
    exit(EXIT_FAILURE);
}

static void require(peal_status status)
{
    if (status != PEAL_OK)
        fail(peal_status_string(status));
}

static void *allocated(void *memory)
{
    if (!memory)
        fail("out of memory");
    return memory;
}

static void append(struct ids *ids, uint64_t id)
{
    if ((ids->count & (ids->count - 1)) == 0) /* full at each power of two */
        ids->at = allocated(realloc(ids->at, (2 * ids->count + 1) * sizeof id));
    ids->at[ids->count++] = id;
}

static void keep_edges(const peal_items *edges)
{
    for (size_t i = 0; i < 2 * edges->count; i++)
        append(edges->user, ((const uint64_t *)edges->items)[i]);
}

static void keep_vertex(const peal_map_entry *entry, void *vertices)
{
    uint64_t id;
    memcpy(&id, entry->key, sizeof id);
    append(vertices, id);
}

/* Collective. Only PE 0 reads, so the file may be a pipe. */
static struct graph graph_read(const char *path)
{
    struct graph graph = {0};
    uint64_t edge[2];
    peal_map_options map_options = {.size = sizeof map_options, .value_type = PEAL_UINT64};
    require(peal_map_create(&map_options, &graph.map));
    peal_stream edges;
    peal_stream_options options = {.size = sizeof options,
                                   .item_size = sizeof edge,
                                   .handler = keep_edges,
                                   .user = &graph.ends};
    require(peal_stream_create(&options, &edges));
    if (peal_my_pe() == 0) {
        struct edge_list list;
        edge_list_open(&list, path);
        for (int pe; edge_list_next(&list, &edge[0], &edge[1]); graph.n_edges++) {
            require(peal_map_owner(graph.map, &edge[0], sizeof edge[0], &pe));
            require(peal_stream_send(0, edges, pe, edge, sizeof edge));
        }
        edge_list_close(&list);
        if (list.error[0])
            fail(list.error);
    }
    require(peal_stream_destroy(edges));
    require(peal_broadcast(&graph.n_edges, sizeof graph.n_edges, 0));
    require(peal_map_update_many(0, graph.map, PEAL_MAP_PUT, graph.ends.at, NULL, graph.ends.count,
                                 graph.ends.at));
    require(peal_map_size(graph.map, &graph.n_vertices));
    require(peal_map_for_each(graph.map, keep_vertex, &graph.vertices));
    return graph;
}

/* Collective. Replaces each id with its value in the map, once earlier updates are complete.
 * Returns whether that changed any on this PE. */
static bool graph_translate(const struct graph *graph, struct ids ids)
{
    uint64_t *values = allocated(malloc((ids.count + 1) * sizeof *values));
    require(peal_barrier());
    require(peal_map_find_many(0, graph->map, ids.at, NULL, ids.count, values, NULL));
    require(peal_barrier());
    bool changed = false;
    for (size_t i = 0; i < ids.count; i++) {
        changed |= ids.at[i] != values[i];
        ids.at[i] = values[i];
    }
    free(values);
    return changed;
}

#endif
