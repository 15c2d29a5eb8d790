#!/usr/bin/env bash
# system_packages.sh PACKAGE...
# Installs those of the Debian packages that are missing. It fails, saying why, where it cannot, and where
# that would upgrade the system's C library.
set -euo pipefail

fail() {
  echo "system_packages.sh: $*" >&2
  exit 1
}

command -v apt-get >/dev/null || fail "there is no apt here; on Debian, the packages are: $*"
missing=()
for package in "$@"; do
  [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
done
((${#missing[@]})) || exit 0

by_hand="apt-get install ${missing[*]}"
apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Acquire::Retries=1 -o Acquire::http::Timeout=15)
if ((EUID != 0)); then
  command -v sudo >/dev/null || fail "as root, run: $by_hand"
  apt=(sudo "${apt[@]}")
fi

echo "Installing ${missing[*]}"
install=(install --yes --no-install-recommends --no-remove "${missing[@]}")
"${apt[@]}" update || true # a broken source that is not needed here must not stop this
plan=$("${apt[@]}" --simulate "${install[@]}") || fail "apt cannot do: $by_hand"
if grep -q '^Inst libc6 \[' <<<"$plan"; then
  fail "this would upgrade the C library, which is for you to decide: $by_hand"
fi
"${apt[@]}" "${install[@]}" >/dev/null || fail "apt cannot do: $by_hand"
