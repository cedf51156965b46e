#include "launch/report_path.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool ends_in(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

bool report_path_is_json(const char *path)
{
    return ends_in(path, ".json");
}

static char *absolute_path(const char *text)
{
    while (isspace((unsigned char)*text))
        text++;
    int length = (int)strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    char *folder = *text == '/' ? strdup("") : getcwd(NULL, 0);
    size_t size = folder ? strlen(folder) + (size_t)length + 2 : 0;
    char *path = folder ? malloc(size) : NULL;
    if (path)
        (void)snprintf(path, size, "%s%s%.*s", folder, *folder ? "/" : "", length, text);
    free(folder);
    return path;
}

/* It opens the file, since permissions do not reveal a read-only or virtual file system. */
static bool can_write(const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file >= 0)
        unlink(path);
    else if (errno == EEXIST)
        file = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    return file >= 0 && close(file) == 0;
}

char *report_path_resolve(const char *text, const char **problem)
{
    char *path = absolute_path(text);
    if (path && !report_path_is_json(path) && !ends_in(path, ".html") && !ends_in(path, ".htm"))
        *problem = "the name must end in .html or .json";
    else if (!path || !can_write(path))
        *problem = strerror(errno);
    else
        return path;
    free(path);
    return NULL;
}
