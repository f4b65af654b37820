#!/bin/sh
# Usage: deb.sh TREE VERSION FOLDER
# Packs an installed TREE into FOLDER. The package names whoever builds it as its maintainer:
# DEBFULLNAME and DEBEMAIL, as for other Debian tools, or else the login.
set -eu
umask 022

tree=$1
version=$2
folder=$3
maintainer="${DEBFULLNAME:-$(id -un)} <${DEBEMAIL:-$(id -un)@localhost}>"

strip --remove-section=.comment --remove-section=.note "$tree/usr/bin/emfit"
find "$tree/usr/share/man" -type f -exec gzip -9n {} +

doc=$tree/usr/share/doc/emfit
install -D -m 644 README.md "$doc/README.md"
[ ! -e man/CHANGELOG.md ] || gzip -9n <man/CHANGELOG.md >"$doc/NEWS.gz"
gzip -9n >"$doc/changelog.gz" <<END
emfit ($version) unstable; urgency=medium

  * Release $version.

 -- $maintainer  $(date -R)
END

# dpkg-shlibdeps insists on a debian/control, though it reads nothing from it here.
mkdir "$tree/debian" "$tree/DEBIAN"
touch "$tree/debian/control"
depends=$(cd "$tree" && dpkg-shlibdeps -O "$PWD/usr/bin/emfit")
rm -r "$tree/debian"

cat >"$tree/DEBIAN/control" <<END
Package: emfit
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: $maintainer
Installed-Size: $(du -sk "$tree/usr" | cut -f 1)
Depends: ${depends#shlibs:Depends=}
Section: math
Priority: optional
Description: fit mixture models by expectation maximisation
 Finds the hidden groups in counts, answers or measurements, how common each
 is, and which rows belong to which. It reads CSV or JSON, and runs from the
 command line.
END
(cd "$tree" && find usr -type f -exec md5sum {} + >DEBIAN/md5sums)
dpkg-deb --root-owner-group --build "$tree" "$folder"
