#include "aggregate/items.h"

#include "base/stats.h"

bool items_are_addressed(const struct records *run)
{
    uint32_t handle = items_key_handle(run->key);
    return (run->key & ~(KEY_FORWARDED | KEY_CHECKED)) ==
               items_key(handle, items_key_tag(run->key)) &&
           container_at(handle)->handle == handle && items_item_size(run) && run->words == 1 &&
           run->count == 1 && run->payload_size && (uint32_t)*run->first < engine.n_endpoints;
}

bool items_check(const struct records *run, bool relayed)
{
    if (!items_are_addressed(run))
        return false;
    if (relayed)
        return true;
    struct pieces pieces = pieces_of(run, false);
    *run->first = (uint32_t)*run->first | (uint64_t)pieces_count_rest(&pieces) << 32;
    return pieces.next == pieces.end;
}

uint64_t items_count(const struct records *run, bool relayed)
{
    if (!items_are_addressed(run))
        return 0;
    struct pieces pieces = pieces_of(run, relayed);
    return pieces_count_rest(&pieces);
}

void items_add_stats(const struct records *run, uint32_t endpoint, bool relayed)
{
    if (run->key & KEY_FORWARDED ||
        items_container(run)->uncounted_tags >> items_key_tag(run->key) & 1)
        return;
    for (struct pieces pieces = pieces_of(run, relayed); pieces_next(&pieces);) {
        size_t count = pieces_last_count(&pieces);
        uint32_t owner =
            relayed ? pieces.row << engine.column_bits | (endpoint & engine.column_mask) : endpoint;
        stats_add(STATS_ITEM, endpoint_pe(owner), pieces.size / count, (int64_t)count);
    }
}
