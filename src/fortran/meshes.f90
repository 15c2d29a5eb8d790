!> Vertices and simplices, as array pointers.
module isoblock_meshes
  use isoblock_calls
  use isoblock_contexts, only: ISOBLOCK_HOST
  use isoblock_sections
  use isoblock_texts, only: terminated
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: isoblock_mesh_counts, isoblock_mesh_level, isoblock_mesh_array, isoblock_mesh_attribute, &
            isoblock_fingerprint, isoblock_mesh_measure, isoblock_gather, isoblock_simplify, isoblock_destroy

  !> `ISOBLOCK_SIMPLICES` counts from 1, so that it indexes the vertices: it is C's `ISOBLOCK_SIMPLICES_FROM_ONE`.
  integer, parameter, public :: ISOBLOCK_VERTICES = 0, ISOBLOCK_SIMPLICES_FROM_ZERO = 1, ISOBLOCK_SIMPLICES = 2, &
                                ISOBLOCK_NORMALS = 3, ISOBLOCK_EDGE_IDS = 4, ISOBLOCK_WEIGHTS = 5, &
                                ISOBLOCK_CELL_IDS = 6, ISOBLOCK_DIRECTIONS = 7

  type, public :: isoblock_mesh
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, bind(c), public :: isoblock_counts
    integer(c_int64_t) :: vertex_count = 0, simplex_count = 0
    integer(c_int) :: dimension = 0, level_count = 0
  end type

  type, bind(c), public :: isoblock_level_range
    real(c_double) :: level = 0
    integer(c_int64_t) :: first_vertex = 0, vertex_count = 0, first_simplex = 0, simplex_count = 0
  end type

  !> `isoblock_mesh_array(mesh, part, array, memory, status)` points `array` at a part, which must not be written.
  !> Vertices, normals and simplices have the shape (dimension, count), and the others one axis. The pointer has the
  !> part's type. `memory` is `ISOBLOCK_HOST` by default.
  interface isoblock_mesh_array
    module procedure float32_rows, float64_rows, int32_rows, float64_list, int64_list, int8_list
  end interface

  interface isoblock_destroy
    module procedure destroy_mesh
  end interface

  interface
    integer(c_int) function c_mesh_counts(mesh, counts) bind(c, name="isoblock_mesh_counts")
      import
      type(c_ptr), value :: mesh
      type(isoblock_counts), intent(inout) :: counts
    end function
    integer(c_int) function c_mesh_level(mesh, level_index, range) bind(c, name="isoblock_mesh_level")
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: level_index
      type(isoblock_level_range), intent(inout) :: range
    end function
    integer(c_int) function c_mesh_array(mesh, part, memory, array) bind(c, name="isoblock_mesh_array")
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: part, memory
      type(c_array), intent(inout) :: array
    end function
    integer(c_int) function c_mesh_attribute(mesh, name, memory, array) bind(c, name="isoblock_mesh_attribute")
      import
      type(c_ptr), value :: mesh
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: memory
      type(c_array), intent(inout) :: array
    end function
    integer(c_int) function c_fingerprint(mesh, fingerprint) bind(c, name="isoblock_fingerprint")
      import
      type(c_ptr), value :: mesh
      integer(c_int64_t), intent(out) :: fingerprint
    end function
    integer(c_int) function c_mesh_measure(mesh, measure) bind(c, name="isoblock_mesh_measure")
      import
      type(c_ptr), value :: mesh
      real(c_double), intent(out) :: measure
    end function
    integer(c_int) function c_gather(mesh, whole) bind(c, name="isoblock_gather")
      import
      type(c_ptr), value :: mesh
      type(c_ptr), intent(out) :: whole
    end function
    integer(c_int) function c_simplify(mesh, distance, fewer) bind(c, name="isoblock_simplify")
      import
      type(c_ptr), value :: mesh
      real(c_double), value :: distance
      type(c_ptr), intent(out) :: fewer
    end function
    subroutine c_mesh_destroy(mesh) bind(c, name="isoblock_mesh_destroy")
      import
      type(c_ptr), value :: mesh
    end subroutine
  end interface

contains

  subroutine isoblock_mesh_counts(mesh, counts, status)
    type(isoblock_mesh), intent(in) :: mesh
    type(isoblock_counts), intent(out) :: counts
    integer, intent(out), optional :: status
    call report(c_mesh_counts(mesh%handle, counts), status)
  end subroutine

  subroutine isoblock_mesh_level(mesh, level_index, range, status)
    type(isoblock_mesh), intent(in) :: mesh
    integer, intent(in) :: level_index
    type(isoblock_level_range), intent(out) :: range
    integer, intent(out), optional :: status
    call report(c_mesh_level(mesh%handle, int(max(level_index, 0) - 1, c_int), range), status)
    range%first_vertex = range%first_vertex + 1
    range%first_simplex = range%first_simplex + 1
  end subroutine

  !> Finds a part for a pointer of that type and rank. After a failure it has no rows.
  subroutine find_part(mesh, part, memory, type, rank, found, status)
    type(isoblock_mesh), intent(in) :: mesh
    integer, intent(in) :: part, type, rank
    integer, intent(in), optional :: memory
    type(c_array), intent(out) :: found
    integer, intent(out), optional :: status
    character(*), parameter :: types(0:9) = [character(18) :: "integer(c_int8_t)", "", "", "", "integer(c_int32_t)", &
                                             "", "integer(c_int64_t)", "", "real(c_float)", "real(c_double)"]
    integer(c_int) :: outcome
    logical :: has_rows
    outcome = c_mesh_array(mesh%handle, int(part, c_int), or_else(memory, ISOBLOCK_HOST), found)
    has_rows = part <= ISOBLOCK_NORMALS
    if (found%rows > 0 .and. (found%type /= type .or. (has_rows .neqv. rank == 2))) then
      outcome = refusal("array must be a pointer to "//trim(types(found%type))//" with "// &
                        merge("two axes", "one axis", has_rows)//" for this part of this mesh")
      found = c_array()
    end if
    call report(outcome, status)
  end subroutine

  subroutine float32_rows(mesh, part, array, memory, status)
    real(c_float), pointer, intent(out) :: array(:, :)
    integer, parameter :: type = ISOBLOCK_FLOAT32
    include "meshes.inc"
  end subroutine

  subroutine float64_rows(mesh, part, array, memory, status)
    real(c_double), pointer, intent(out) :: array(:, :)
    integer, parameter :: type = ISOBLOCK_FLOAT64
    include "meshes.inc"
  end subroutine

  subroutine int32_rows(mesh, part, array, memory, status)
    integer(c_int32_t), pointer, intent(out) :: array(:, :)
    integer, parameter :: type = ISOBLOCK_INT32
    include "meshes.inc"
  end subroutine

  subroutine float64_list(mesh, part, array, memory, status)
    real(c_double), pointer, intent(out) :: array(:)
    integer, parameter :: type = ISOBLOCK_FLOAT64
    include "meshes.inc"
  end subroutine

  subroutine int64_list(mesh, part, array, memory, status)
    integer(c_int64_t), pointer, intent(out) :: array(:)
    integer, parameter :: type = ISOBLOCK_INT64
    include "meshes.inc"
  end subroutine

  subroutine int8_list(mesh, part, array, memory, status)
    integer(c_int8_t), pointer, intent(out) :: array(:)
    integer, parameter :: type = ISOBLOCK_INT8
    include "meshes.inc"
  end subroutine

  subroutine isoblock_mesh_attribute(mesh, name, values, memory, status)
    type(isoblock_mesh), intent(in) :: mesh
    character(*), intent(in) :: name
    real(c_double), pointer, intent(out) :: values(:)
    integer, intent(in), optional :: memory
    integer, intent(out), optional :: status
    type(c_array) :: found
    call report(c_mesh_attribute(mesh%handle, terminated(name), or_else(memory, ISOBLOCK_HOST), found), status)
    call c_f_pointer(address_of(found), values, [found%rows])
  end subroutine

  !> The bits of C's unsigned number. The format `z16.16` prints it.
  subroutine isoblock_fingerprint(mesh, fingerprint, status)
    type(isoblock_mesh), intent(in) :: mesh
    integer(c_int64_t), intent(out) :: fingerprint
    integer, intent(out), optional :: status
    call report(c_fingerprint(mesh%handle, fingerprint), status)
  end subroutine

  subroutine isoblock_mesh_measure(mesh, measure, status)
    type(isoblock_mesh), intent(in) :: mesh
    real(c_double), intent(out) :: measure
    integer, intent(out), optional :: status
    call report(c_mesh_measure(mesh%handle, measure), status)
  end subroutine

  subroutine isoblock_gather(mesh, whole, status)
    type(isoblock_mesh), intent(in) :: mesh
    type(isoblock_mesh), intent(out) :: whole
    integer, intent(out), optional :: status
    call report(c_gather(mesh%handle, whole%handle), status)
  end subroutine

  subroutine isoblock_simplify(mesh, distance, fewer, status)
    type(isoblock_mesh), intent(in) :: mesh
    real(c_double), intent(in) :: distance
    type(isoblock_mesh), intent(out) :: fewer
    integer, intent(out), optional :: status
    call report(c_simplify(mesh%handle, distance, fewer%handle), status)
  end subroutine

  impure elemental subroutine destroy_mesh(mesh)
    type(isoblock_mesh), intent(inout) :: mesh
    call c_mesh_destroy(mesh%handle)
    mesh%handle = c_null_ptr
  end subroutine

end module
