!> Runs plan.toml on fields.raw. Each rank has a slab along y, and the variables are interleaved.
program driver
  use isoblock
  use ranks_of_the_build
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none

  integer, parameter :: nx = 24, ny = 12, nz = 18, steps = 5
  real(real64), save, target :: state(2, nx, ny, nz)
  type(isoblock_analysis) :: analysis
  character(:), allocatable :: name, first_level, second_level
  integer :: file, step, before, layers, column, columns

  call start(analysis)
  layers = ny/ranks
  before = rank*layers
  call isoblock_publish(analysis, [isoblock_axis(nx + 1, 0, 0.0625d0), isoblock_axis(ny + 1, 0, 0.0625d0), &
                                   isoblock_axis(nz + 1, 0, 0.0625d0)], &
                        [isoblock_block([0, before, 0], [nx, layers, nz])], &
                        isoblock_block_layout(boundaries=ISOBLOCK_BOUNDARY_PERIODIC))
  call isoblock_publish(analysis, "alpha", state(1, :, :, :), halo=[0, before, 0])
  call isoblock_publish(analysis, "T", state(2, :, before + 1:before + layers, :))

  open (newunit=file, file="fields.raw", access="stream", action="read")
  do step = 0, steps - 1
    read (file) state(1, :, :, :), state(2, :, :, :)
    call isoblock_execute(analysis, step, 0.25d0*step)
  end do
  close (file)

  call isoblock_result_shape(analysis, "drops", columns=columns)
  do column = 1, columns
    call isoblock_result_column(analysis, "drops", column, name)
    call isoblock_result(analysis, "drops", name, 1, first_level)
    call isoblock_result(analysis, "drops", name, 2, second_level)
    if (rank == ranks - 1) print "(a, 2(1x, a))", name, first_level, second_level
  end do
  deallocate (name, first_level, second_level)
  call isoblock_destroy(analysis)
  call finish()
end program
