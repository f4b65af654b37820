#!/bin/sh
# Usage: deb.sh TREE VERSION FOLDER
# Packs an installed TREE into FOLDER. The package names whoever builds it as its maintainer:
# DEBFULLNAME and DEBEMAIL, as for other Debian tools, or else the login.
set -eu
umask 022

tree=$1
version=$2
folder=$3

strip --remove-section=.comment --remove-section=.note "$tree/usr/bin/emfit"
find "$tree/usr/share/man" -type f -exec gzip -9n {} +
install -D -m 644 README.md "$tree/usr/share/doc/emfit/README.md"

# dpkg-shlibdeps insists on a debian/control, though it reads nothing from it here.
mkdir "$tree/debian" "$tree/DEBIAN"
touch "$tree/debian/control"
depends=$(cd "$tree" && dpkg-shlibdeps -O "$PWD/usr/bin/emfit")
rm -r "$tree/debian"

cat >"$tree/DEBIAN/control" <<END
Package: emfit
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-$(id -un)} <${DEBEMAIL:-$(id -un)@localhost}>
Installed-Size: $(du -sk "$tree/usr" | cut -f 1)
Depends: ${depends#shlibs:Depends=}
Section: math
Priority: optional
Description: fit mixture models by expectation maximisation
 Fits mixtures of binomial, beta-binomial, Poisson, negative binomial,
 multinomial, categorical and Gaussian distributions to CSV or JSON data,
 from the command line.
END
(cd "$tree" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
dpkg-deb --root-owner-group --build "$tree" "$folder"
