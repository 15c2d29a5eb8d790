!> Where the elements of an array section lie, in memory and in the domain.
module isoblock_sections
  use isoblock_calls, only: c_samples
  use, intrinsic :: iso_c_binding
  implicit none
  private

  integer, parameter, public :: ISOBLOCK_INT8 = 0, ISOBLOCK_UINT8 = 1, ISOBLOCK_INT16 = 2, ISOBLOCK_UINT16 = 3, &
                                ISOBLOCK_INT32 = 4, ISOBLOCK_UINT32 = 5, ISOBLOCK_INT64 = 6, ISOBLOCK_UINT64 = 7, &
                                ISOBLOCK_FLOAT32 = 8, ISOBLOCK_FLOAT64 = 9

  !> A box of cells. `lower` is an offset: the cells of its level between it and the domain's lower corner.
  type, bind(c), public :: isoblock_block
    integer(c_int64_t) :: lower(3) = 0, cells(3) = 0
    integer(c_int) :: level = 0
  end type

  type, public :: isoblock_samples
    type(c_samples) :: place = c_samples()
    integer :: type = -1
    character(80) :: mistake = "must come from isoblock_samples(array)"  ! blank if there is none
  end type

  !> `isoblock_samples(array, block, halo)` describes an array, and reads and copies nothing.
  !> - `array` has one to three axes, x first, and any bounds and strides. It is taken as a pointer, so the compiler
  !>   refuses what it would have to copy: it must be a pointer, or have the attribute `target`.
  !> - `block` is the one that it belongs to. A grid has none.
  !> - `halo` is, for each axis, how many elements come before the block's first sample. Without it, the array
  !>   must have just the block's samples.
  interface isoblock_samples
    module procedure of_int8, of_int16, of_int32, of_int64, of_float32, of_float64
  end interface

contains

  type(isoblock_samples) function of_int8(array, block, halo) result(samples)
    integer(c_int8_t), pointer, intent(in) :: array(..)
    integer(c_int8_t), pointer :: line(:), plane(:, :), box(:, :, :)
    integer, parameter :: type = ISOBLOCK_INT8
    include "sections.inc"
  end function

  type(isoblock_samples) function of_int16(array, block, halo) result(samples)
    integer(c_int16_t), pointer, intent(in) :: array(..)
    integer(c_int16_t), pointer :: line(:), plane(:, :), box(:, :, :)
    integer, parameter :: type = ISOBLOCK_INT16
    include "sections.inc"
  end function

  type(isoblock_samples) function of_int32(array, block, halo) result(samples)
    integer(c_int32_t), pointer, intent(in) :: array(..)
    integer(c_int32_t), pointer :: line(:), plane(:, :), box(:, :, :)
    integer, parameter :: type = ISOBLOCK_INT32
    include "sections.inc"
  end function

  type(isoblock_samples) function of_int64(array, block, halo) result(samples)
    integer(c_int64_t), pointer, intent(in) :: array(..)
    integer(c_int64_t), pointer :: line(:), plane(:, :), box(:, :, :)
    integer, parameter :: type = ISOBLOCK_INT64
    include "sections.inc"
  end function

  type(isoblock_samples) function of_float32(array, block, halo) result(samples)
    real(c_float), pointer, intent(in) :: array(..)
    real(c_float), pointer :: line(:), plane(:, :), box(:, :, :)
    integer, parameter :: type = ISOBLOCK_FLOAT32
    include "sections.inc"
  end function

  type(isoblock_samples) function of_float64(array, block, halo) result(samples)
    real(c_double), pointer, intent(in) :: array(..)
    real(c_double), pointer :: line(:), plane(:, :), box(:, :, :)
    integer, parameter :: type = ISOBLOCK_FLOAT64
    include "sections.inc"
  end function

  !> `addresses` are those of the first element, and of the next one along each axis that has one.
  type(isoblock_samples) function described(type, bytes, extents, addresses, block, halo) result(samples)
    integer, intent(in) :: type, bytes
    integer(c_int64_t), intent(in) :: extents(:)
    type(c_ptr), intent(in) :: addresses(0:)
    type(isoblock_block), intent(in), optional :: block
    integer, intent(in), optional :: halo(:)
    integer(c_intptr_t) :: step
    integer :: a
    samples%type = type
    samples%mistake = ""
    samples%place%data = addresses(0)
    do a = 1, size(extents)
      step = transfer(addresses(a), step) - transfer(addresses(0), step)
      if (mod(step, int(bytes, c_intptr_t)) /= 0) samples%mistake = "must have strides of whole elements"
      samples%place%extents(a) = extents(a)
      samples%place%strides(a) = step/bytes
    end do
    if (present(block)) samples%place%lower = block%lower
    if (.not. present(halo)) then
      if (.not. present(block)) return
      ! Node-centred samples are one more than the cells, along every axis.
      associate (spare => extents - block%cells(:size(extents)))
        if (any(spare > 0) .and. any(spare /= 1)) samples%mistake = "are larger than their blocks; give halo, or a section"
      end associate
    else if (.not. present(block)) then
      samples%mistake = "have a halo and no block; for a grid, take a section"
    else if (size(halo) /= size(extents)) then
      samples%mistake = "must have a halo for each axis"
    else
      samples%place%lower(:size(halo)) = block%lower(:size(halo)) - halo
    end if
  end function

end module
