/* Checks the name of the report's file. pealrun and the library both do so when a job starts. */
#ifndef PEAL_LAUNCH_REPORT_PATH_H
#define PEAL_LAUNCH_REPORT_PATH_H

#include <stdbool.h>

bool report_path_is_json(const char *path);

/* `text` as an absolute path, without the spaces around it, in memory that the caller frees. NULL,
 * with the reason in `*problem`, if a report cannot go there. No file is left or changed. */
char *report_path_resolve(const char *text, const char **problem);

#endif
