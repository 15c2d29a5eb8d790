!> The connected components of a mesh.
module isoblock_component_sets
  use isoblock_calls
  use isoblock_contexts, only: ISOBLOCK_HOST
  use isoblock_meshes, only: isoblock_mesh
  use isoblock_texts, only: terminated
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: isoblock_find_components, isoblock_components_table, isoblock_gather_table, isoblock_components_labels, &
            isoblock_component_means, isoblock_keep_components, isoblock_destroy

  type, public :: isoblock_components
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: isoblock_component
    real(c_double) :: area, volume, centroid(3), lower(3), upper(3)
    integer(c_int64_t) :: id, vertex_count, simplex_count, euler_number
    integer :: level_index
    logical :: closed, wraps(3)
  end type

  !> The rows are a copy, which outlives the components.
  type, public :: isoblock_table
    type(isoblock_component), allocatable :: rows(:)
    integer(c_int64_t) :: global_count = 0
  end type

  real(c_double), parameter :: infinity = transfer(int(z'7FF0000000000000', c_int64_t), 0.0_c_double)

  type, bind(c), public :: isoblock_size_range
    real(c_double) :: min_volume = 0, max_volume = infinity, min_area = 0, max_area = infinity
  end type

  interface isoblock_destroy
    module procedure destroy_components
  end interface

  type, bind(c) :: c_component
    real(c_double) :: area, volume, centroid(3), lower(3), upper(3)
    integer(c_int64_t) :: id, vertex_count, simplex_count, euler_number
    integer(c_int) :: level_index, closed, wraps(3)
  end type

  type, bind(c) :: c_table
    type(c_ptr) :: rows = c_null_ptr
    integer(c_int64_t) :: row_count = 0, global_count = 0
  end type

  interface
    integer(c_int) function c_find_components(mesh, components) bind(c, name="isoblock_find_components")
      import
      type(c_ptr), value :: mesh
      type(c_ptr), intent(out) :: components
    end function
    integer(c_int) function c_components_table(components, table) bind(c, name="isoblock_components_table")
      import
      type(c_ptr), value :: components
      type(c_table), intent(inout) :: table
    end function
    integer(c_int) function c_gather_table(components, table) bind(c, name="isoblock_gather_table")
      import
      type(c_ptr), value :: components
      type(c_table), intent(inout) :: table
    end function
    integer(c_int) function c_components_labels(components, first, memory, labels) &
      bind(c, name="isoblock_components_labels")
      import
      type(c_ptr), value :: components
      integer(c_int), value :: first, memory
      type(c_array), intent(inout) :: labels
    end function
    integer(c_int) function c_component_means(components, name, means, mean_count) &
      bind(c, name="isoblock_component_means")
      import
      type(c_ptr), value :: components
      character(kind=c_char), intent(in) :: name(*)
      real(c_double), intent(out) :: means(*)
      integer(c_int64_t), value :: mean_count
    end function
    integer(c_int) function c_keep_components(components, sizes, kept) bind(c, name="isoblock_keep_components")
      import
      type(c_ptr), value :: components
      type(isoblock_size_range), intent(in) :: sizes
      type(c_ptr), intent(out) :: kept
    end function
    subroutine c_components_destroy(components) bind(c, name="isoblock_components_destroy")
      import
      type(c_ptr), value :: components
    end subroutine
  end interface

contains

  subroutine isoblock_find_components(mesh, components, status)
    type(isoblock_mesh), intent(in) :: mesh
    type(isoblock_components), intent(out) :: components
    integer, intent(out), optional :: status
    call report(c_find_components(mesh%handle, components%handle), status)
  end subroutine

  elemental type(isoblock_component) function component_of(row)
    type(c_component), intent(in) :: row
    component_of = isoblock_component(row%area, row%volume, row%centroid, row%lower, row%upper, row%id, &
                                      row%vertex_count, row%simplex_count, row%euler_number, row%level_index + 1, &
                                      row%closed /= 0, row%wraps /= 0)
  end function

  subroutine copy_table(found, table)
    type(c_table), intent(in) :: found
    type(isoblock_table), intent(out) :: table
    type(c_component), pointer :: rows(:)
    call c_f_pointer(address_of(c_array(found%rows, found%row_count)), rows, [found%row_count])
    table%rows = component_of(rows)
    table%global_count = found%global_count
  end subroutine

  subroutine isoblock_components_table(components, table, status)
    type(isoblock_components), intent(in) :: components
    type(isoblock_table), intent(out) :: table
    integer, intent(out), optional :: status
    type(c_table) :: found
    call report(c_components_table(components%handle, found), status)
    call copy_table(found, table)
  end subroutine

  subroutine isoblock_gather_table(components, table, status)
    type(isoblock_components), intent(in) :: components
    type(isoblock_table), intent(out) :: table
    integer, intent(out), optional :: status
    type(c_table) :: found
    call report(c_gather_table(components%handle, found), status)
    call copy_table(found, table)
  end subroutine

  !> `memory` is `ISOBLOCK_HOST` by default.
  subroutine isoblock_components_labels(components, labels, memory, status)
    type(isoblock_components), intent(in) :: components
    integer(c_int32_t), pointer, intent(out) :: labels(:)
    integer, intent(in), optional :: memory
    integer, intent(out), optional :: status
    type(c_array) :: found
    call report(c_components_labels(components%handle, 1_c_int, or_else(memory, ISOBLOCK_HOST), found), status)
    call c_f_pointer(address_of(found), labels, [found%rows])
  end subroutine

  subroutine isoblock_component_means(components, name, means, status)
    type(isoblock_components), intent(in) :: components
    character(*), intent(in) :: name
    real(c_double), allocatable, intent(out) :: means(:)
    integer, intent(out), optional :: status
    type(c_table) :: found
    integer(c_int) :: outcome
    outcome = c_components_table(components%handle, found)
    allocate (means(found%row_count))
    if (outcome == 0) outcome = c_component_means(components%handle, terminated(name), means, found%row_count)
    if (outcome /= 0) means = means(:0)
    call report(outcome, status)
  end subroutine

  subroutine isoblock_keep_components(components, sizes, kept, status)
    type(isoblock_components), intent(in) :: components
    type(isoblock_size_range), intent(in) :: sizes
    type(isoblock_mesh), intent(out) :: kept
    integer, intent(out), optional :: status
    call report(c_keep_components(components%handle, sizes, kept%handle), status)
  end subroutine

  impure elemental subroutine destroy_components(components)
    type(isoblock_components), intent(inout) :: components
    call c_components_destroy(components%handle)
    components%handle = c_null_ptr
  end subroutine

end module
