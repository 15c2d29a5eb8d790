"""The analytic workloads as cupmb takes them. They mirror examples/fields."""

from dataclasses import dataclass
from math import cos, sin
from pathlib import Path

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Workload:
    field: str
    pruned: bool
    cells: tuple[int, ...]
    origin: tuple[float, ...]
    lengths: tuple[float, ...]

    @property
    def name(self) -> str:
        return f"analytic/{self.field}/{'predicate' if self.pruned else 'dense'}/{self.cells[0]}"

    @property
    def source(self) -> str:
        """Defines `scalar`, and `may_contain_zeros` if PRUNED is defined."""
        folder = Path(__file__).parent
        return "".join((folder / f"{part}.cuh").read_text() for part in ("numbers", self.field))

    def frames(self) -> list[tuple[NDArray[np.void], ...]]:
        """The extra parameters of each call of one cycle."""
        return [(scene_frame(0.123 + 0.9375 * k),) for k in range(32)] if self.field == "scene" else [()]


def scene_frame(time: float) -> NDArray[np.void]:
    """The struct Frame of scene.cuh. CuPy passes a record array of one element by value."""
    times = [time + 1.7 * max(shape - 1, 0) for shape in range(7)]
    values = []
    for own_time, speed, half in zip(times, [0.25] + [0.5, -0.5] * 3, [1.4] + [0.95] * 6, strict=True):
        values += [cos(speed * own_time) / half, sin(speed * own_time) / half]
    m = (1.3 + 0.2 * sin(0.5 * times[2])) ** 2
    values += [0.8 * times[0], 0.35 + 0.25 * sin(0.7 * times[0])]
    values += [1.35 / (1 + 0.12 * sin(2.5 * times[1]) ** 6)]
    values += [m, (3 * m - 1) / (3 - m)]
    values += [(1 + 0.12 * sin(0.8 * times[3])) ** 2]
    values += [20 + 4 * sin(0.6 * times[4])]
    values += [2.2 * sin(0.6 * times[5])]
    t = times[6]
    for a, b, c, phase, radius in (
        (1.1, 0.7, 0.9, 0, 0.44),
        (0.6, 1.3, 0.5, 1.3, 0.40),
        (0.9, 0.4, 1.4, 2.6, 0.36),
        (1.7, 0.9, 0.3, 3.9, 0.32),
        (0.3, 1.6, 1.1, 5.2, 0.34),
    ):
        values += [
            0.3 * sin(a * t + phase),
            0.3 * cos(b * t + 2 * phase),
            0.3 * sin(c * t + 3 * phase),
            radius**-2,
        ]
    return np.array([(values,)], dtype=[("values", np.float32, len(values))])


SCENE_CELLS = (2560, 732, 2284)
SCENE_LENGTHS = tuple(9.94 / 2560 * cells for cells in SCENE_CELLS)
WORKLOADS = [
    *(Workload("tori", pruned, (2048,) * 3, (-1.2,) * 3, (2.4,) * 3) for pruned in (False, True)),
    *(
        Workload("scene", pruned, SCENE_CELLS, (-4.97, -1.47, -4.4341016), SCENE_LENGTHS)
        for pruned in (False, True)
    ),
    *(Workload("gamma", pruned, (2**26,), (2**-8,), (100 - 2**-8,)) for pruned in (False, True)),
    Workload("gamma", True, (2**32,), (2**-8,), (1e6 - 2**-8,)),
]
