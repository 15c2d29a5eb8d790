!> Tells an analysis where a simulation's samples are.
module isoblock_publishing
  use isoblock_analyses, only: isoblock_analysis
  use isoblock_calls
  use isoblock_contexts, only: ISOBLOCK_HOST
  use isoblock_domains
  use isoblock_fields
  use isoblock_sections
  use isoblock_texts, only: terminated
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: isoblock_publish

  !> Stands for all of C's functions that publish. After the analysis come:
  !> - `axes, [map]` for a grid, `nodes, blocks, [layout], [map]` for this rank's blocks, or a `domain`;
  !> - `name, array, [halo], [memory]` for the array of a grid or of this rank's only block, which is as for
  !>   `isoblock_samples`, and in `ISOBLOCK_HOST` memory by default;
  !> - `name, type, memory, arrays` for an array in each block, or `name, field`.
  interface isoblock_publish
    module procedure publish_grid, publish_blocks, publish_domain, publish_arrays, publish_field, &
      publish_int8, publish_int16, publish_int32, publish_int64, publish_float32, publish_float64
  end interface

  interface
    integer(c_int) function c_publish(analysis, domain, fields, field_count) bind(c, name="isoblock_publish")
      import
      type(c_ptr), value :: analysis, domain
      type(c_named_field), intent(in), optional :: fields(*)
      integer(c_int), value :: field_count
    end function
    integer(c_int) function c_publish_grid(analysis, dimension, axes, map) bind(c, name="isoblock_publish_grid")
      import
      type(c_ptr), value :: analysis
      integer(c_int), value :: dimension, map
      type(c_axis), intent(in) :: axes(*)
    end function
    integer(c_int) function c_publish_blocks(analysis, dimension, nodes, blocks, block_count, layout, map) &
      bind(c, name="isoblock_publish_blocks")
      import
      type(c_ptr), value :: analysis
      integer(c_int), value :: dimension, map
      type(c_axis), intent(in) :: nodes(*)
      type(isoblock_block), intent(in) :: blocks(*)
      integer(c_int64_t), value :: block_count
      type(c_block_layout), intent(in) :: layout
    end function
    integer(c_int) function c_publish_array(analysis, name, type, memory, array, halo) &
      bind(c, name="isoblock_publish_array")
      import
      type(c_ptr), value :: analysis
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: type, memory
      type(c_samples), intent(in) :: array
      integer(c_int), intent(in), optional :: halo(3)
    end function
    integer(c_int) function c_publish_arrays(analysis, name, type, memory, arrays, array_count) &
      bind(c, name="isoblock_publish_arrays")
      import
      type(c_ptr), value :: analysis
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: type, memory
      type(c_samples), intent(in), optional :: arrays(*)
      integer(c_int64_t), value :: array_count
    end function
  end interface

contains

  subroutine publish_grid(analysis, axes, map, status)
    type(isoblock_analysis), intent(in) :: analysis
    type(isoblock_axis), intent(in) :: axes(:)
    integer, intent(in), optional :: map
    integer, intent(out), optional :: status
    type(packed_nodes), target :: store(size(axes))
    type(c_axis) :: c_axes(size(axes))
    call store_axes(axes, store, c_axes)
    call report(c_publish_grid(analysis%handle, size(axes, kind=c_int), c_axes, or_else(map, ISOBLOCK_MAP_NONE)), status)
  end subroutine

  subroutine publish_blocks(analysis, nodes, blocks, layout, map, status)
    type(isoblock_analysis), intent(in) :: analysis
    type(isoblock_axis), intent(in) :: nodes(:)
    type(isoblock_block), intent(in) :: blocks(:)
    type(isoblock_block_layout), intent(in), optional :: layout
    integer, intent(in), optional :: map
    integer, intent(out), optional :: status
    type(packed_nodes), target :: store(size(nodes))
    type(c_axis) :: c_axes(size(nodes))
    call store_axes(nodes, store, c_axes)
    call report(c_publish_blocks(analysis%handle, size(nodes, kind=c_int), c_axes, blocks, size(blocks, kind=c_int64_t), &
                                 c_layout_of(layout), or_else(map, ISOBLOCK_MAP_NONE)), status)
  end subroutine

  subroutine publish_domain(analysis, domain, status)
    type(isoblock_analysis), intent(in) :: analysis
    type(isoblock_domain), intent(in) :: domain
    integer, intent(out), optional :: status
    call report(c_publish(analysis%handle, domain%handle, field_count=0_c_int), status)
  end subroutine

  subroutine publish_field(analysis, name, field, status)
    type(isoblock_analysis), intent(in) :: analysis
    character(*), intent(in) :: name
    type(isoblock_field), intent(in) :: field
    integer, intent(out), optional :: status
    character(kind=c_char), allocatable, target :: store(:, :)
    type(c_named_field), allocatable :: named(:)
    call store_named_fields([isoblock_named_field(name, field)], store, named)
    call report(c_publish(analysis%handle, c_null_ptr, named, 1_c_int), status)
  end subroutine

  !> Has C refuse the field too, so that `isoblock_execute` does not read what had its name before.
  subroutine refuse_field(analysis, name, complaint, status)
    type(isoblock_analysis), intent(in) :: analysis
    character(*), intent(in) :: name, complaint
    integer, intent(out), optional :: status
    integer(c_int) :: outcome
    outcome = c_publish_arrays(analysis%handle, terminated(name), 0_c_int, 0_c_int, array_count=-1_c_int64_t)
    outcome = refusal("the field '"//trim(name)//"': "//complaint)
    call report(outcome, status)
  end subroutine

  subroutine publish_arrays(analysis, name, type, memory, arrays, status)
    type(isoblock_analysis), intent(in) :: analysis
    character(*), intent(in) :: name
    integer, intent(in) :: type, memory
    type(isoblock_samples), intent(in) :: arrays(:)
    integer, intent(out), optional :: status
    type(c_samples), allocatable :: places(:)
    character(:), allocatable :: complaint
    call store_samples(type, arrays, places, complaint)
    if (complaint /= "") then
      call refuse_field(analysis, name, complaint, status)
    else
      call report(c_publish_arrays(analysis%handle, terminated(name), int(type, c_int), int(memory, c_int), places, &
                                   size(places, kind=c_int64_t)), status)
    end if
  end subroutine

  subroutine publish_section(analysis, name, section, axis_count, halo, memory, status)
    type(isoblock_analysis), intent(in) :: analysis
    character(*), intent(in) :: name
    type(isoblock_samples), intent(in) :: section
    integer, intent(in) :: axis_count
    integer, intent(in), optional :: halo(:), memory
    integer, intent(out), optional :: status
    integer(c_int), allocatable :: layers(:)  ! absent in C while it is not allocated
    if (section%mistake /= "") then
      call refuse_field(analysis, name, "arrays "//section%mistake, status)
      return
    end if
    if (present(halo)) then
      if (size(halo) /= axis_count) then
        call refuse_field(analysis, name, "arrays must have a halo for each axis", status)
        return
      end if
      layers = reshape(int(halo, c_int), [3], pad=[0_c_int])
    end if
    call report(c_publish_array(analysis%handle, terminated(name), int(section%type, c_int), &
                                or_else(memory, ISOBLOCK_HOST), section%place, layers), status)
  end subroutine

  subroutine publish_int8(analysis, name, array, halo, memory, status)
    integer(c_int8_t), pointer, intent(in) :: array(..)
    include "publishing.inc"
  end subroutine

  subroutine publish_int16(analysis, name, array, halo, memory, status)
    integer(c_int16_t), pointer, intent(in) :: array(..)
    include "publishing.inc"
  end subroutine

  subroutine publish_int32(analysis, name, array, halo, memory, status)
    integer(c_int32_t), pointer, intent(in) :: array(..)
    include "publishing.inc"
  end subroutine

  subroutine publish_int64(analysis, name, array, halo, memory, status)
    integer(c_int64_t), pointer, intent(in) :: array(..)
    include "publishing.inc"
  end subroutine

  subroutine publish_float32(analysis, name, array, halo, memory, status)
    real(c_float), pointer, intent(in) :: array(..)
    include "publishing.inc"
  end subroutine

  subroutine publish_float64(analysis, name, array, halo, memory, status)
    real(c_double), pointer, intent(in) :: array(..)
    include "publishing.inc"
  end subroutine

end module
