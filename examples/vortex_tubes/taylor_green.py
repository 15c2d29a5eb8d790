"""The Taylor-Green vortex breaks up into tubes. A small spectral solver, whose analysis is all in a plan."""

import argparse
from pathlib import Path

import isoblock
import numpy as np


class Flow:
    """Incompressible, in a periodic cube of side 2 pi. Arrays are (component, z, y, x)."""

    def __init__(self, size: int, viscosity: float) -> None:
        self.spacing = 2 * np.pi / size
        self.viscosity = viscosity
        waves = np.fft.fftfreq(size, 1 / size).astype("f4")
        self.k = np.array(np.meshgrid(waves, waves, abs(waves[: size // 2 + 1]), indexing="ij")[::-1])
        self.k2 = (self.k**2).sum(0)
        self.is_resolved = (abs(self.k) < size / 3).all(0)
        z, y, x = (np.indices((size,) * 3, "f4") + 0.5) * self.spacing
        velocity = np.array([np.sin(x) * np.cos(y), -np.cos(x) * np.sin(y), 0 * x]) * np.cos(z)
        self.modes = np.fft.rfftn(velocity, axes=(1, 2, 3))

    def in_space(self, modes: np.ndarray) -> np.ndarray:
        return np.fft.irfftn(modes, axes=(1, 2, 3))

    def change(self, modes: np.ndarray) -> np.ndarray:
        vorticity = self.in_space(1j * np.cross(self.k, modes, axis=0))
        force = (
            np.fft.rfftn(np.cross(self.in_space(modes), vorticity, axis=0), axes=(1, 2, 3)) * self.is_resolved
        )
        pressure = (self.k * force).sum(0) / np.maximum(self.k2, 1)
        change: np.ndarray = force - self.k * pressure - self.viscosity * self.k2 * modes
        return change

    def advance(self, dt: float) -> None:
        trial = self.modes
        for share in 1 / 3, 1 / 2, 1:
            trial = self.modes + share * dt * self.change(trial)
        self.modes = trial


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=64, help="samples along each axis, an even number")
    parser.add_argument("--until", type=int, default=6, help="the last time")
    arguments = parser.parse_args()

    flow = Flow(arguments.size, viscosity=0.2 / arguments.size)
    analysis = isoblock.Analysis(Path(__file__).with_name("vortices.toml"))
    steps_a_second = arguments.size // 4
    for step in range(arguments.until * steps_a_second + 1):
        time = step / steps_a_second
        if analysis.is_due(step, time):
            u, v, w = flow.in_space(flow.modes)
            analysis.publish(u=u, v=v, w=w, spacing=flow.spacing, boundary="periodic")
            volume = analysis.execute(step, time)["cores"]["volume"][0]
            print(f"t = {time:g}: the tubes fill {volume / (2 * np.pi) ** 3:.2%} of the box")
        flow.advance(1 / steps_a_second)
    analysis.flush()


if __name__ == "__main__":
    main()
