/* Whether a report could be written to a path. pealrun and the library both ask, at the start. */
#ifndef PEAL_LAUNCH_REPORT_PATH_H
#define PEAL_LAUNCH_REPORT_PATH_H

#include <stdbool.h>

bool report_path_is_json(const char *path);

/* `text` without the spaces around it, from the root, in memory that the caller frees.
 * NULL, with the reason in `*problem`, if it will not do. No file is left or changed. */
char *report_path_resolve(const char *text, const char **problem);

#endif
