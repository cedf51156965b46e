/* In place of ucx*.c in a build without UCX: a job that spans hosts ends as it starts. */
#include "base/log.h"
#include "transport/direct.h"
#include "transport/topology.h"
#include "transport/transport.h"

static void refuse(void (*deliver)(struct buffer *message))
{
    (void)deliver;
    log_fatal("this job spans %d hosts, and Peal was built without UCX", topology()->n_hosts);
}

const struct transport ucx_transport = {.open = refuse};
const struct direct ucx_direct;
