#include "cli/process/input.h"

#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

const char *input_name(const Input *input) {
    return source_name_of(input->path);
}

bool input_stat(const char *path, struct stat *status) {
    return (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, status) : stat(path, status)) == 0;
}

bool input_among(const struct stat *file, const char *const *paths, size_t count) {
    struct stat other;
    for (size_t i = 0; S_ISREG(file->st_mode) && i < count; i++)
        if (input_stat(paths[i], &other) && other.st_dev == file->st_dev &&
            other.st_ino == file->st_ino)
            return true;
    return false;
}

bool input_can_reopen(const char *path) {
    struct stat status;
    return strcmp(path, "-") != 0 && input_stat(path, &status) && S_ISREG(status.st_mode);
}

bool input_check_unchanged(const Input *input, Error *error) {
    const struct stat *first = &input->first;
    struct stat now;
    return !S_ISREG(first->st_mode) ||
           (input_stat(input->path, &now) && now.st_ino == first->st_ino &&
            now.st_size == first->st_size && now.st_mtim.tv_sec == first->st_mtim.tv_sec &&
            now.st_mtim.tv_nsec == first->st_mtim.tv_nsec) ||
           error_set(error,
                     "%s: the file changed between its two readings, so its rows are not those "
                     "that were fitted; run emfit on a copy, or through a pipe",
                     input_name(input));
}

Source *input_open(Input *input, bool again, Error *error) {
    if (!input_check_unchanged(input, error))
        return NULL;
    if (again && !input->first.st_mode)
        input_stat(input->path, &input->first);
    if (input->kept)
        return input->source;
    input->source = source_open(input->path, error);
    if (input->source && again && !input_can_reopen(input->path)) {
        input->kept = source_keep(input->source, error);
        if (!input->kept)
            input_close(input);
    }
    return input->source;
}

void input_close(Input *input) {
    if (!input->kept)
        input_free(input);
}

void input_free(Input *input) {
    source_close(input->source);
    *input = (Input){.path = input->path, .first = input->first};
}
