#!/bin/sh
# Fails if a folder of src/ includes a header from a folder that it must not know, or if the
# code uses what only glibc has.
set -eu

status=0

# Usage: only FOLDER 'ALLOWED|ALLOWED'
only() {
    if grep -rnE '^ *# *include *"' "src/$1" | grep -vE "include *\"($1|$2)/[^.]*\.h\""; then
        echo "src/$1 may include only itself and $2, each by its path from src/" >&2
        status=1
    fi
}

only kernel kernel
only base kernel
only model 'base|kernel'
for folder in family fit read write; do
    only $folder 'base|kernel|model'
done

if grep -rnE --exclude-dir=cli --exclude=main.c '\b(stderr *[,);]|perror *\()' src |
    grep -vE ':[0-9]+: */?\*'; then
    echo "only src/cli prints diagnostics" >&2
    status=1
fi

# `make cross` finds the rest.
unportable='qsort_r|strchrnul|memrchr|mempcpy|rawmemchr|reallocarray|strverscmp|sincos|exp10|pipe2'
unportable="$unportable|(endian|byteswap|malloc|cjson/cJSON)\.h|DEFFILEMODE|ACCESSPERMS"
if grep -rnwE --include='*.[ch]' "$unportable" src tests; then
    echo "macOS, musl or FreeBSD lacks these: use standard C or POSIX, and <cJSON.h>" >&2
    status=1
fi

exit $status
