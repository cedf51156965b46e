/* The version is a seqlock. Every field is stored with release and loaded with acquire, so a reader
 * that sees any part of a change also sees that the version has moved. */
#include "base/intervals.h"

#include "base/compiler.h"
#include "base/hash.h"

enum side {
    LEFT,
    RIGHT
};

static size_t load(const atomic_size_t *field)
{
    return atomic_load_explicit(field, memory_order_acquire);
}

static void store(atomic_size_t *field, size_t value)
{
    atomic_store_explicit(field, value, memory_order_release);
}

static size_t child(const struct intervals *set, size_t node, enum side side)
{
    return load(&set->nodes[node].children[side]);
}

static size_t highest_end(const struct intervals *set, size_t node)
{
    return load(&set->nodes[node].highest_end);
}

/* Returns the node. */
static size_t set_child(struct intervals *set, size_t node, enum side side, size_t new_child)
{
    struct interval_node *at = &set->nodes[node];
    store(&at->children[side], new_child);
    size_t below = size_max(highest_end(set, new_child), highest_end(set, child(set, node, !side)));
    store(&at->highest_end, size_max(load(&at->end), below));
    return node;
}

/* The side of `node` on which `other` belongs. Equal starts are ordered by number. */
static enum side side_for(const struct intervals *set, size_t node, size_t other)
{
    size_t start = load(&set->nodes[node].start), other_start = load(&set->nodes[other].start);
    return other_start > start || (other_start == start && other > node) ? RIGHT : LEFT;
}

/* Priorities that look random keep the expected depth, and so the recursion, logarithmic. */
static bool belongs_above(size_t node, size_t other)
{
    return hash_mix(0, node) > hash_mix(0, other);
}

// NOLINTBEGIN(misc-no-recursion)

/* These three return the root of the new subtree. */

static size_t insert(struct intervals *set, size_t root, size_t node)
{
    if (!root)
        return set_child(set, set_child(set, node, LEFT, 0), RIGHT, 0);
    enum side side = side_for(set, root, node);
    size_t below = insert(set, child(set, root, side), node);
    if (!belongs_above(below, root))
        return set_child(set, root, side, below);
    return set_child(set, below, !side, set_child(set, root, side, child(set, below, !side)));
}

static size_t join(struct intervals *set, size_t left, size_t right)
{
    if (!left || !right)
        return left ? left : right;
    if (belongs_above(left, right))
        return set_child(set, left, RIGHT, join(set, child(set, left, RIGHT), right));
    return set_child(set, right, LEFT, join(set, left, child(set, right, LEFT)));
}

static size_t erase(struct intervals *set, size_t root, size_t node)
{
    if (root == node)
        return join(set, child(set, node, LEFT), child(set, node, RIGHT));
    enum side side = side_for(set, root, node);
    return set_child(set, root, side, erase(set, child(set, root, side), node));
}

struct search {
    size_t start, end;
    bool (*visit)(unsigned number, void *argument);
    void *argument;
};

static bool visit_below(const struct intervals *set, size_t node, const struct search *search)
{
    for (; highest_end(set, node) > search->start; node = child(set, node, RIGHT)) {
        if (!visit_below(set, child(set, node, LEFT), search))
            return false;
        if (load(&set->nodes[node].start) >= search->end)
            break;
        if (load(&set->nodes[node].end) > search->start &&
            !search->visit((unsigned)node - 1, search->argument))
            return false;
    }
    return true;
}

// NOLINTEND(misc-no-recursion)

void intervals_set(struct intervals *set, unsigned number, size_t start, size_t end)
{
    size_t node = (size_t)number + 1, root = load(&set->root), version = load(&set->version);
    struct interval_node *at = &set->nodes[node];
    bool is_present = load(&at->end) != 0;
    if (!is_present && start >= end)
        return;
    store(&set->version, version + 1);
    if (is_present)
        root = erase(set, root, node);
    store(&at->start, start);
    store(&at->end, start < end ? end : 0);
    store(&set->root, start < end ? insert(set, root, node) : root);
    store(&set->version, version + 2);
}

size_t intervals_lowest(const struct intervals *set)
{
    size_t lowest = SIZE_MAX;
    for (size_t node = load(&set->root); node; node = child(set, node, LEFT))
        lowest = load(&set->nodes[node].start);
    return lowest;
}

size_t intervals_highest(const struct intervals *set)
{
    return highest_end(set, load(&set->root));
}

bool intervals_visit(const struct intervals *set, size_t start, size_t end,
                     bool (*visit)(unsigned number, void *argument), void *argument)
{
    return start >= end ||
           visit_below(set, load(&set->root), &(struct search){start, end, visit, argument});
}

/* If an interval on the left ends past the point and yet lacks it, then it starts past the point,
 * and so do all on the right. So one path down is enough. */
bool intervals_may_cover(const struct intervals *set, size_t point)
{
    size_t version = load(&set->version);
    if (version % 2)
        return true;
    for (size_t node = load(&set->root); node;) {
        const struct interval_node *at = &set->nodes[node];
        if ((point >= load(&at->start) && point < load(&at->end)) || load(&set->version) != version)
            return true;
        size_t left = child(set, node, LEFT);
        node = highest_end(set, left) > point ? left : child(set, node, RIGHT);
    }
    return load(&set->version) != version;
}
