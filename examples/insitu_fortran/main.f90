! Two droplets drift through a periodic channel, of which each rank holds a slab. At each step the plan in
! droplets.toml adds their surface to a series and their numbers to tables, and draws them. In this folder:
!
!   mpifort main.f90 $(pkg-config --cflags --libs isoblock-fortran) && mpirun -np 2 ./a.out
program droplets
  use isoblock
  use mpi_f08
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none

  integer, parameter :: cells = 32, halo = 2, steps = 4, phi = 2
  real(real64), allocatable, target :: state(:, :, :, :)  ! (variable, i, j, k)
  type(isoblock_analysis) :: analysis
  type(isoblock_axis) :: corners
  type(isoblock_block) :: slab
  type(isoblock_block_layout) :: layout
  integer :: rank, ranks, first, last, step

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  first = cells*rank/ranks + 1
  last = cells*(rank + 1)/ranks
  allocate (state(3, 1 - halo:cells + halo, 1 - halo:cells + halo, first - halo:last + halo))

  call isoblock_analysis_create("droplets.toml", analysis, MPI_COMM_WORLD)
  corners = isoblock_axis(cells + 1, origin=0, spacing=1d0/cells)
  slab = isoblock_block(lower=[0, 0, first - 1], cells=[cells, cells, last - first + 1])
  layout%boundaries(1) = ISOBLOCK_BOUNDARY_PERIODIC
  call isoblock_publish(analysis, [corners, corners, corners], [slab], layout)
  call isoblock_publish(analysis, "phi", state(phi, :, :, :), halo=[halo, halo, halo])

  do step = 0, steps - 1
    call advance(step/8d0)
    call isoblock_execute(analysis, step, step/8d0)
    if (rank == 0) call report()
  end do

  call isoblock_flush(analysis)
  call isoblock_destroy(analysis)
  deallocate (state)
  call MPI_Finalize()

contains

  !> Negative in a droplet. The channel wraps round in x.
  pure real(real64) function droplet(cell, centre, radius)
    integer, intent(in) :: cell(3)
    real(real64), intent(in) :: centre(3), radius
    real(real64) :: offset(3)
    offset = (cell - 0.5d0)/cells - centre
    droplet = (offset(1) - anint(offset(1)))**2 + offset(2)**2 + offset(3)**2 - radius**2
  end function

  !> Stands in for a solver, and never writes the halos.
  subroutine advance(time)
    real(real64), intent(in) :: time
    integer :: i, j, k
    do concurrent(k=first:last, j=1:cells, i=1:cells)
      state(phi, i, j, k) = min(droplet([i, j, k], [0.5d0 + time, 0.375d0, 0.5d0], 0.25d0), &
                                droplet([i, j, k], [0.5d0 - time, 0.8125d0, 0.375d0], 0.125d0))
    end do
  end subroutine

  subroutine report()
    real(real64), allocatable :: volumes(:)
    real(real64) :: volume
    character(:), allocatable :: fingerprint
    call isoblock_result(analysis, "droplets.components", "volume", volumes)
    call isoblock_result(analysis, "liquid", "volume", 1, volume)
    call isoblock_result(analysis, "droplets", "fingerprint", 1, fingerprint)
    print "('step ', i0, ': ', i0, ' droplets, volume ', es10.4, ', fingerprint ', a)", &
      step, size(volumes), volume, fingerprint
  end subroutine

end program
