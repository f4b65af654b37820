#!/bin/sh
# Usage: sources.sh PACKAGE FOLDER
# Unpacks into FOLDER the source of a Debian package, from the archives that apt already uses.
# It keeps its own lists, so it needs no root and changes nothing in the system.
set -eu

package=$1
folder=$2

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/lists/partial" "$(dirname "$folder")"

own_apt() {
    (cd "$work" && apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" \
        -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work" \
        -o APT::Sandbox::User="$(id -un)" "$@")
}

# A line is "PACKAGE | VERSION | ADDRESS SUITE/COMPONENT ARCHITECTURE Packages".
apt-cache madison "$package" | awk '$NF == "Packages" { sub("/", " ", $6); print "deb-src", $5, $6 }' |
    sort -u >"$work/sources.list"
if [ ! -s "$work/sources.list" ]; then
    echo "apt knows no $package: run apt-get update" >&2
    exit 1
fi
own_apt update
own_apt source --download-only "$package"
# apt has checked the files against the signed lists.
dpkg-source -q -q --no-check --no-copy --extract "$work"/*.dsc "$work/source" >/dev/null
mv "$work/source" "$folder"
