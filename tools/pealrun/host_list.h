/* Lists of hosts, as Open MPI takes them. Naming any host but this one is a mistake. */
#ifndef PEALRUN_HOST_LIST_H
#define PEALRUN_HOST_LIST_H

/* Each returns how many slots are offered, up to PES_MAX, or 0 if that is left to the launcher. */
int host_list_read(const char *list);      /* HOST[:SLOTS],... */
int host_list_read_file(const char *path); /* lines of HOST [slots=N] */

#endif
