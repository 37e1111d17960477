#!/usr/bin/env bash
# Unpacks another architecture's packages into a folder, and leaves this machine's dpkg as it is.
set -euo pipefail
# shellcheck source=scripts/lib.sh
source "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/lib.sh"

help_if_asked "${1-}" "Usage: scripts/sysroot.sh ARCHITECTURE FOLDER PACKAGE...
Makes the new FOLDER a sysroot that holds Debian's PACKAGEs for ARCHITECTURE (arm64 or armhf), with all that they
depend on. It takes them from this machine's apt sources, and needs no rights."
(($# >= 3)) || wrong_usage "expected an architecture, a folder and at least one package"
architecture=$1 folder=$2
shift 2
if [[ -e $folder ]]; then
    note "$folder exists already; remove it or name another"
    exit 1
fi

mkdir -p -- "$(dirname -- "$folder")"
work=$(realpath -- "$(mktemp -d -- "$folder.XXXXXX")")
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{lists/partial,archives/partial,root}
touch "$work/status"
apt=(apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o "Dir::State::lists=$work/lists" -o "Dir::State::status=$work/status" -o "Dir::Cache=$work"
    -o "APT::Sandbox::User=$(id -un)" -o Acquire::Languages=none -o Acquire::Retries=3)

note "fetching $* for $architecture"
# A third-party source may lack the architecture, which does no harm.
"${apt[@]}" update >&2 || true
if ! "${apt[@]}" install -y --download-only --no-install-recommends "$@" >&2; then
    note "could not fetch the packages; the apt sources must serve $architecture, as Debian's do and Ubuntu's do not"
    exit 1
fi
for package in "$work"/archives/*.deb; do
    dpkg-deb --extract "$package" "$work/root"
done

# An absolute link would lead to this machine's own files.
find "$work/root" -type l -lname '/*' -print0 | while IFS= read -r -d '' link; do
    ln -sfn -- "$(realpath --no-symlinks -m --relative-to="${link%/*}" "$work/root$(readlink "$link")")" "$link"
done
mv -- "$work/root" "$folder"
