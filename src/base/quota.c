#include "base/quota.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

/* The number in a place, from 0, of a file's first line. NaN if it is missing, "max" or -1. */
static double read_time(const char *group, const char *name, int place) {
    char line[64] = "";
    char *path = memory_format("%s/%s", group, name);
    FILE *file = fopen(path, "r");
    free(path);
    if (!file)
        return NAN;
    char *at = fgets(line, sizeof line, file);
    fclose(file);
    double time = 0;
    for (int i = 0; at && i <= place; i++)
        time = strtod(at, &at);
    return time > 0 ? time : NAN;
}

/* Each version gives the processor time that a group may use in a period. */
static double version_1(const char *group) {
    double time = read_time(group, "cpu.cfs_quota_us", 0);
    return isnan(time) ? time : time / read_time(group, "cpu.cfs_period_us", 0);
}

static double version_2(const char *group) {
    double time = read_time(group, "cpu.max", 0);
    return isnan(time) ? time : time / read_time(group, "cpu.max", 1);
}

/* A group is bound by all those above it. In a container only the top one may be visible. */
static double tightest(const char *root, const char *mount, const char *path,
                       double (*quota)(const char *)) {
    char *group = memory_format("%s%s%s/", root, mount, strcmp(path, "/") == 0 ? "" : path);
    double least = INFINITY;
    for (char *slash; (slash = strrchr(group + strlen(root) + strlen(mount), '/'));) {
        *slash = '\0';
        least = fmin(least, quota(group));
    }
    free(group);
    return least;
}

/* A line is NUMBER:CONTROLLERS:PATH, and names no controller in version 2. */
static double quota_of_line(const char *root, char *line) {
    line[strcspn(line, "\n")] = '\0';
    char *colon = strchr(line, ':');
    char *path = colon ? strchr(colon + 1, ':') : NULL;
    if (!path)
        return INFINITY;
    *path++ = '\0';
    const char *controllers = colon + 1;
    if (!*controllers)
        return tightest(root, "/sys/fs/cgroup", path, version_2);
    for (Span name; text_next_item(&controllers, &name);)
        if (text_is(name, "cpu"))
            return tightest(root, "/sys/fs/cgroup/cpu", path, version_1);
    return INFINITY;
}

double quota_processors(const char *root) {
    char *path = memory_format("%s/proc/self/cgroup", root);
    FILE *groups = fopen(path, "r");
    free(path);
    if (!groups)
        return INFINITY;
    double least = INFINITY;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, groups) > 0;)
        least = fmin(least, quota_of_line(root, line));
    free(line);
    fclose(groups);
    return ceil(least);
}
