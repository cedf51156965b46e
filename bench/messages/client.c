#define GASNET_SEQ 1
#include "client.h"

int start_sequential_client(gex_Client_t *client, gex_EP_t *endpoint, gex_TM_t *team)
{
    return gex_Client_Init(client, endpoint, team, "PEAL_BENCH", NULL, NULL, 0);
}
