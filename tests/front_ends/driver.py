"""Runs plan.toml on fields.raw. Each rank has a slab along x."""

import os

import isoblock
import numpy as np

comm, rank, ranks = None, 0, 1
if os.environ.get("FRONT_END_RANKS", "1") != "1":
    from mpi4py import MPI

    comm = MPI.COMM_WORLD
    rank, ranks = comm.rank, comm.size

width = 24 // ranks
analysis = isoblock.Analysis("plan.toml", comm=comm)
for step, whole in enumerate(np.fromfile("fields.raw").reshape(-1, 2, 18, 12, 24)):
    alpha, temperature = whole[..., rank * width : (rank + 1) * width]
    slab = isoblock.blocks(
        [alpha], [(rank * width, 0, 0)], cells=(24, 12, 18), spacing=0.0625, boundary="periodic", comm=comm
    )
    analysis.publish(alpha=slab, T=[temperature])
    analysis.execute(step, 0.25 * step)

if rank == ranks - 1:
    table = analysis.result("drops")
    for name in table:
        print(name, *table[name])
