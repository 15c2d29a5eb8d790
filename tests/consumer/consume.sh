#!/usr/bin/env bash
# consume.sh install|archive|readers|plan|subdirectory|fetch SOURCE BUILD [CMAKE OPTION...]
set -euo pipefail
way=$1 source=$2 build=$3
shift 3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$source/tests/consumer/project" project

case $way in
  install | readers | plan)
    "$CMAKE" --install "$build" --prefix "$work/prefix" >/dev/null
    if [[ -e $build/bin/isoblock ]]; then prefix/bin/isoblock --version; fi
    options=("-DCMAKE_PREFIX_PATH=$work/prefix")
    ;;
  archive)
    "$CPACK" --config "$build/CPackConfig.cmake" -B packed
    mkdir prefix
    tar -xf packed/isoblock-*.tar.gz -C prefix --strip-components 1
    rm -r packed
    options=("-DCMAKE_PREFIX_PATH=$work/prefix")
    ;;
  subdirectory)
    options=("-DISOBLOCK_SOURCE=$source")
    ;;
  fetch)
    command -v git >/dev/null || exit 77
    # A repository of the working tree, which may not be committed, or not be a clone at all.
    mkdir repository
    cp -r "$source"/{CMakeLists.txt,cmake,include,src} repository
    export GIT_CONFIG_GLOBAL=/dev/null
    git -C repository init --quiet --initial-branch main
    git -C repository add .
    git -C repository -c user.name=test -c user.email=test commit --quiet --message test
    options=("-DISOBLOCK_SOURCE=file://$work/repository")
    ;;
esac

"$CMAKE" -S project -B build "-DWAY=$way" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${options[@]}" "$@"
"$CMAKE" --build build
build/consumer

if grep -E '"command".* -(Wall|Werror|O3|DNDEBUG) .*project/main.cpp' build/compile_commands.json &&
  [[ ! $* =~ -(Wall|Werror|O3|DNDEBUG) ]]; then
  echo "isoblock forced a flag on its user"
  exit 1
fi
