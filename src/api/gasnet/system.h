/* The gex_System queries. */
#ifndef PEAL_API_GASNET_SYSTEM_H
#define PEAL_API_GASNET_SYSTEM_H

void system_open(void);

#endif
