#!/bin/sh
# Usage: packages.sh check|install GROUP...
# Names or installs the Debian packages that the groups lack. A package counts as present when what
# it provides works, so `check` also serves systems without dpkg.
set -eu

action=$1
shift
missing=

need() {
    package=$1
    shift
    "$@" >/dev/null 2>&1 || missing="$missing $package"
}

programs() {
    for program; do need "$program" command -v "$program"; done
}

# CC and PKG_CONFIG may hold several words, such as "ccache gcc".
library() {
    ${PKG_CONFIG:-pkg-config} --exists "$1"
}

header() {
    echo "#include <$1>" | ${2:-${CC:-cc}} -E -x c -
}

for group; do
    case $group in
    build)
        need gcc sh -c "${CC:-cc} --version"
        need libc6-dev header stdio.h
        need pkg-config sh -c "${PKG_CONFIG:-pkg-config} --version"
        [ -n "${CJSON:-}" ] || need libcjson-dev library libcjson
        need libgsl-dev library gsl
        need libisal-dev library libisal
        ;;
    test)
        need check library check
        need libcsv-dev header csv.h
        need libxml2-utils command -v xmllint
        programs jq mandoc parallel python3 sqlite3 zsh
        ;;
    lint)
        programs clang clang-format clang-tidy flake8 shellcheck
        ;;
    cross)
        if ! ${ZIG:-zig} version >/dev/null 2>&1; then
            echo "This needs zig, which Debian lacks:" >&2
            echo "  micromamba create -p build/zig -c conda-forge zig" >&2
            echo "  make cross ZIG=build/zig/bin/zig" >&2
            exit 1
        fi
        ;;
    fuzz)
        programs clang
        need libclang-rt-dev header sanitizer/asan_interface.h clang
        ;;
    deb)
        need dpkg-dev command -v dpkg-shlibdeps
        ;;
    static)
        need dpkg-dev command -v dpkg-source
        programs nasm
        ;;
    esac
done

[ -n "$missing" ] || exit 0

if [ "$action" = check ] || ! command -v apt-get >/dev/null; then
    echo "Missing packages, by their Debian names:$missing" >&2
    echo "On Debian or Ubuntu, put 'deps' before the target to install them: make deps $*" |
        sed 's/ build$/ all/' >&2
    echo "For other systems, or with no root, see Installing in README.md." >&2
    exit 1
fi

as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
echo "Installing:$missing"
$as_root apt-get update || echo "Going on with the package lists at hand." >&2
# shellcheck disable=SC2086 # one word a package
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $missing
