/* Open MPI's --host and --hostfile. Naming any host but this one is an error. */
#ifndef PEALRUN_HOST_LIST_H
#define PEALRUN_HOST_LIST_H

/* Each returns the number of slots, up to PES_MAX, or 0 if the list does not say. */
int host_list_read(const char *list);      /* HOST[:SLOTS],... */
int host_list_read_file(const char *path); /* lines of HOST [slots=N] */

#endif
