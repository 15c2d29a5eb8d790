#!/usr/bin/env python3
"""Checks that includes point one way through the layers, and that only the back end names a GPU vendor."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HEADERS = "include/isoblock/"

# A file belongs to the layer with the longest prefix of its path. It may include its own and those before.
LAYERS: dict[str, list[str]] = {
    "value types": [f"{HEADERS}{name}/" for name in ["base", "mesh", "memory"]],
    **{
        name: [f"{HEADERS}detail/{name}/"]
        for name in ["support", "backend", "domain", "field", "passes", "driver", "mesh"]
    },
    "calls and features": [HEADERS],
    "runtime": ["src/runtime/", f"{HEADERS}runtime"],
    "file formats": ["src/io/"],
    "plans": ["src/plan/", f"{HEADERS}plan/", f"{HEADERS}analysis.hpp"],
    "front ends": ["src/"],
}

INCLUDE = re.compile(r'#include (?:<(isoblock/[^>]+)>|"([^"]+)")')
VENDOR = re.compile(r"CUDA|Cuda|cuda|NVIDIA|\bHIP|_HIP|\bhip[A-Z]|SYCL|sycl")
# The interface of texture.hpp is CUDA's own texture object.
MAY_NAME_A_VENDOR = (f"{HEADERS}detail/backend/", f"{HEADERS}texture.hpp")


def layer_of(path: str) -> str:
    matches = [
        (len(start), name) for name, starts in LAYERS.items() for start in starts if path.startswith(start)
    ]
    return max(matches)[1]


def faults_in(file: Path) -> list[str]:
    path = file.relative_to(ROOT).as_posix()
    layer = layer_of(path)
    order = list(LAYERS)
    faults = []
    if path.startswith(f"{HEADERS}detail/") and layer == "calls and features":
        faults.append(f"{path}: is in no layer's folder")
    for number, line in enumerate(file.read_text().splitlines(), 1):
        if found := INCLUDE.match(line):
            target = ROOT / "include" / found[1] if found[1] else (file.parent / found[2]).resolve()
            included = layer_of(target.relative_to(ROOT).as_posix())
            if order.index(included) > order.index(layer):
                faults.append(f"{path}:{number}: the layer '{layer}' includes the later layer '{included}'")
        if VENDOR.search(line.partition("//")[0]) and not path.startswith(MAY_NAME_A_VENDOR):
            faults.append(f"{path}:{number}: names a vendor outside detail/backend/")
    return faults


def main() -> int:
    files = [file for folder in ["include", "src"] for file in sorted((ROOT / folder).rglob("*.[ch]pp"))]
    faults = [fault for file in files for fault in faults_in(file)]
    print(*faults, f"{len(files)} files, {len(faults)} faults of layering", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
