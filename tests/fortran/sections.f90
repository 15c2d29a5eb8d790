!> Arrays of any type, bounds and strides are read in place.
program sections
  use, intrinsic :: iso_c_binding  ! first, or gfortran 12 refuses the result of c_loc
  use checks
  implicit none

  call make_the_ball()
  call every_type_gives_the_same_surface()
  call sections_are_read_in_place()
  call blocks_have_halos()
  call components_of_derived_types_are_right_or_refused()
  call mistakes_are_refused()

contains

  subroutine expect_ball(type, samples, what)
    integer, intent(in) :: type
    type(isoblock_samples), intent(in) :: samples
    character(*), intent(in) :: what
    type(isoblock_field) :: field
    call isoblock_field_create(type, ISOBLOCK_HOST, [samples], field)
    call check(fingerprint_of(grid, field, ball_level) == ball_fingerprint, what)
    call isoblock_destroy(field)
  end subroutine

  subroutine every_type_gives_the_same_surface()
    integer(c_int8_t), target :: bytes(nx, ny, nz)
    integer(c_int16_t), target :: shorts(nx, ny, nz)
    integer(c_int32_t), target :: ints(nx, ny, nz)
    integer(c_int64_t), target :: longs(nx, ny, nz)
    real(c_float), target :: floats(nx, ny, nz)
    bytes = int(min(ball_values, 100d0), c_int8_t)
    shorts = bytes
    ints = bytes
    longs = bytes
    floats = bytes
    call expect_ball(ISOBLOCK_INT8, isoblock_samples(bytes), "int8")
    call expect_ball(ISOBLOCK_INT16, isoblock_samples(shorts), "int16")
    call expect_ball(ISOBLOCK_INT32, isoblock_samples(ints), "int32")
    call expect_ball(ISOBLOCK_INT64, isoblock_samples(longs), "int64")
    call expect_ball(ISOBLOCK_FLOAT32, isoblock_samples(floats), "float32")
    where (bytes == 100) bytes = -1
    call expect_ball(ISOBLOCK_UINT8, isoblock_samples(bytes), "uint8")
  end subroutine

  subroutine sections_are_read_in_place()
    real(c_double), allocatable, target :: state(:, :, :, :)
    real(c_double), pointer :: shifted(:, :, :)
    type(isoblock_samples) :: samples
    allocate (state(3, -2:nx + 1, 0:2*ny, 100:nz + 101), source=0d0)
    samples = isoblock_samples(state(2, 1:nx, 2*ny:1:-2, 101:nz + 100))
    state(2, 1:nx, 2*ny:1:-2, 101:nz + 100) = ball_values
    call expect_ball(ISOBLOCK_FLOAT64, samples, "a section that is written after it is described")
    shifted(-40:, 0:, 7:) => state(2, 1:nx, 2*ny:1:-2, 101:nz + 100)
    call expect_ball(ISOBLOCK_FLOAT64, isoblock_samples(shifted), "a pointer with bounds of its own")
    call expect_ball_from_dummy(shifted)
  end subroutine

  subroutine expect_ball_from_dummy(array)
    real(c_double), intent(in), target :: array(0:, -5:, :)
    call expect_ball(ISOBLOCK_FLOAT64, isoblock_samples(array), "a dummy argument")
  end subroutine

  !> The halos hold 0, which would show as more surface.
  subroutine blocks_have_halos()
    type(isoblock_block), parameter :: blocks(2) = [isoblock_block([0, 0, 0], [nx, 7, nz]), &
                                                    isoblock_block([0, 7, 0], [nx, ny - 7, nz])]
    real(c_double), allocatable, target :: below(:, :, :), above(:, :, :)
    type(isoblock_domain) :: domain
    type(isoblock_field) :: field
    allocate (below(0:nx + 1, -1:9, -2:nz + 3), above(-9:nx, 5:ny + 1, nz), source=0d0)
    below(1:nx, 1:7, 1:nz) = ball_values(:, :7, :)
    above(1:nx, 8:ny, :) = ball_values(:, 8:, :)
    call isoblock_blocks_create(context, [isoblock_axis(nx + 1, -0.5), isoblock_axis(ny + 1, -0.5), &
                                          isoblock_axis(nz + 1, -0.5)], blocks, domain)
    call isoblock_field_create(ISOBLOCK_FLOAT64, ISOBLOCK_HOST, [isoblock_samples(below, blocks(1), [1, 2, 3]), &
                                                                 isoblock_samples(above(1:, 8:ny, :), blocks(2))], field)
    call check(fingerprint_of(domain, field, ball_level) == ball_fingerprint, "blocks")
    call isoblock_destroy(field)
    call isoblock_destroy(domain)
  end subroutine

  subroutine components_of_derived_types_are_right_or_refused()
    type, bind(c) :: cell
      real(c_double) :: pressure, density
    end type
    type(cell), allocatable, target :: cells(:, :, :)
    real(c_double), pointer :: numbers(:, :, :, :)
    type(isoblock_field) :: field
    integer :: status
    allocate (cells(nx, ny, nz), source=cell(0, 0))
    cells%density = ball_values
    call isoblock_field_create(ISOBLOCK_FLOAT64, ISOBLOCK_HOST, [isoblock_samples(cells%density)], field, status)
    if (status == ISOBLOCK_OK) call expect_ball(ISOBLOCK_FLOAT64, isoblock_samples(cells%density), "a component")
    if (status /= ISOBLOCK_OK) call check_refused(status, "derived types")
    call isoblock_destroy(field)

    call c_f_pointer(c_loc(cells), numbers, [2, shape(cells)])
    call expect_ball(ISOBLOCK_FLOAT64, isoblock_samples(numbers(2, :, :, :)), "cells as numbers")
  end subroutine

  subroutine expect_refusal(samples, words)
    type(isoblock_samples), intent(in) :: samples
    character(*), intent(in) :: words
    type(isoblock_field) :: field
    integer :: status
    call isoblock_field_create(ISOBLOCK_FLOAT64, ISOBLOCK_HOST, [isoblock_samples(ball_values), samples], field, status)
    call check_refused(status, words)
    call check(.not. c_associated(field%handle), "no handle")
  end subroutine

  subroutine mistakes_are_refused()
    real(c_double), target :: four_axes(2, 2, 2, 2)
    real(c_float), target :: floats(2, 2, 2)
    real(c_double), pointer :: nowhere(:, :)
    type(isoblock_samples) :: unset
    four_axes = 0
    floats = 0
    nowhere => null()
    call expect_refusal(unset, "isoblock_samples")
    call expect_refusal(isoblock_samples(nowhere), "associated")
    call expect_refusal(isoblock_samples(four_axes), "one to three axes")
    call expect_refusal(isoblock_samples(ball_values(1, 1, 1)), "one to three axes")
    call expect_refusal(isoblock_samples(ball_values(2:1, :, :)), "an element")
    call expect_refusal(isoblock_samples(floats), "type")
    call expect_refusal(isoblock_samples(ball_values, isoblock_block(0, [nx - 4, ny - 4, nz - 4])), "give halo")
    call expect_refusal(isoblock_samples(ball_values, isoblock_block(0, [nx - 1, ny, nz])), "give halo")
    call expect_refusal(isoblock_samples(ball_values, halo=[1, 1, 1]), "no block")
    call expect_refusal(isoblock_samples(ball_values, isoblock_block(), [1, 1]), "each axis")
  end subroutine

end program
