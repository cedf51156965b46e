/* The gex_System queries. A neighborhood and a host are the same thing: the PEs that share
 * memory. */
#include "api/gasnet/client.h"

static void set_if_wanted(gex_Rank_t *result, int value)
{
    if (result)
        *result = (gex_Rank_t)value;
}

gex_Rank_t gex_System_QueryJobRank(void)
{
    require_running(__func__);
    return (gex_Rank_t)topology()->pe;
}

gex_Rank_t gex_System_QueryJobSize(void)
{
    require_running(__func__);
    return (gex_Rank_t)topology()->n_pes;
}

void gex_System_QueryNbrhdInfo(gex_RankInfo_t **info, gex_Rank_t *count, gex_Rank_t *own_index)
{
    require_running(__func__);
    if (info)
        *info = the_client.local_pes;
    set_if_wanted(count, topology()->n_local);
    set_if_wanted(own_index, topology()->local_rank_of[topology()->pe]);
}

void gex_System_QueryHostInfo(gex_RankInfo_t **info, gex_Rank_t *count, gex_Rank_t *own_index)
{
    require_running(__func__);
    gex_System_QueryNbrhdInfo(info, count, own_index);
}

void gex_System_QueryMyPosition(gex_Rank_t *n_neighborhoods, gex_Rank_t *neighborhood,
                                gex_Rank_t *n_hosts, gex_Rank_t *host)
{
    require_running(__func__);
    set_if_wanted(n_neighborhoods, topology()->n_hosts);
    set_if_wanted(neighborhood, topology()->host_of[topology()->pe]);
    set_if_wanted(n_hosts, topology()->n_hosts);
    set_if_wanted(host, topology()->host_of[topology()->pe]);
}

uint64_t gex_System_QueryMaxThreads(void)
{
    require_running(__func__);
    return am_is_threaded() ? INT32_MAX : 1;
}

int gex_System_QueryHiddenAMConcurrencyLevel(void)
{
    return GASNET_HIDDEN_AM_CONCURRENCY_LEVEL;
}

/* Peal's progress thread serves every interface, so it is never the client's to start. */
int gex_System_QueryProgressThreads(gex_Client_t client, unsigned *count,
                                    const gex_ProgressThreadInfo_t **info, gex_Flags_t flags)
{
    require_client(__func__, client);
    if (!count || !info || flags)
        return report_error(GASNET_ERR_BAD_ARG, "%s: a NULL argument, or flags", __func__);
    if (!(client->flags & GEX_FLAG_DEFER_THREADS))
        return report_error(GASNET_ERR_RESOURCE, "%s: needs GEX_FLAG_DEFER_THREADS", __func__);
    *count = 0;
    *info = NULL;
    return GASNET_OK;
}
