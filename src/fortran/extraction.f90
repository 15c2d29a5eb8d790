!> Level sets as a mesh, or as its numbers.
module isoblock_extraction
  use isoblock_calls
  use isoblock_domains, only: isoblock_domain
  use isoblock_fields, only: isoblock_field, isoblock_named_field, store_named_fields
  use isoblock_meshes, only: isoblock_mesh
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: isoblock_extractor_create, isoblock_extract, isoblock_measure, isoblock_destroy

  integer, parameter, public :: ISOBLOCK_INSIDE_BELOW = 0, ISOBLOCK_INSIDE_ABOVE = 1
  integer, parameter, public :: ISOBLOCK_FLOAT_AS_NEEDED = 10

  !> One that was not created stands for buffers that serve one call only.
  type, public :: isoblock_extractor
    type(c_ptr) :: handle = c_null_ptr
  end type

  !> The carried fields are an argument of `isoblock_extract`.
  type, public :: isoblock_options
    integer :: inside = ISOBLOCK_INSIDE_BELOW
    integer :: real = ISOBLOCK_FLOAT_AS_NEEDED
    logical :: normals = .false., edges = .false., cells = .false., allows_coarse_float = .false.
  end type

  type, bind(c), public :: isoblock_measures
    real(c_double) :: area = 0, volume = 0, moment(3) = 0
  end type

  interface isoblock_destroy
    module procedure destroy_extractor
  end interface

  type, bind(c) :: c_options
    integer(c_size_t) :: size
    integer(c_int) :: inside, real, normals, edges, cells, carried_count
    type(c_ptr) :: carried
    integer(c_int) :: allows_coarse_float, reserved
  end type

  interface
    integer(c_int) function c_extractor_create(extractor) bind(c, name="isoblock_extractor_create")
      import
      type(c_ptr), intent(out) :: extractor
    end function
    subroutine c_extractor_destroy(extractor) bind(c, name="isoblock_extractor_destroy")
      import
      type(c_ptr), value :: extractor
    end subroutine
    integer(c_int) function c_extract(extractor, domain, field, levels, level_count, options, mesh) &
      bind(c, name="isoblock_extract")
      import
      type(c_ptr), value :: extractor, domain, field
      real(c_double), intent(in) :: levels(*)
      integer(c_int), value :: level_count
      type(c_options), intent(in) :: options
      type(c_ptr), intent(out) :: mesh
    end function
    integer(c_int) function c_measure(extractor, domain, field, level, inside, measures) &
      bind(c, name="isoblock_measure")
      import
      type(c_ptr), value :: extractor, domain, field
      real(c_double), value :: level
      integer(c_int), value :: inside
      type(isoblock_measures), intent(inout) :: measures
    end function
  end interface

contains

  subroutine isoblock_extractor_create(extractor, status)
    type(isoblock_extractor), intent(out) :: extractor
    integer, intent(out), optional :: status
    call report(c_extractor_create(extractor%handle), status)
  end subroutine

  subroutine isoblock_extract(extractor, domain, field, levels, mesh, options, carried, status)
    type(isoblock_extractor), intent(in) :: extractor
    type(isoblock_domain), intent(in) :: domain
    type(isoblock_field), intent(in) :: field
    real(c_double), intent(in) :: levels(:)
    type(isoblock_mesh), intent(out) :: mesh
    type(isoblock_options), intent(in), optional :: options
    type(isoblock_named_field), intent(in), optional :: carried(:)
    integer, intent(out), optional :: status
    type(isoblock_options) :: chosen
    type(c_options) :: c_chosen
    character(kind=c_char), allocatable, target :: store(:, :)
    type(c_named_field), allocatable, target :: c_carried(:)
    if (present(options)) chosen = options
    call store_named_fields(carried, store, c_carried)
    c_chosen = c_options(c_sizeof(c_chosen), chosen%inside, chosen%real, flag(chosen%normals), flag(chosen%edges), &
                         flag(chosen%cells), size(c_carried), c_null_ptr, flag(chosen%allows_coarse_float), 0)
    if (size(c_carried) > 0) c_chosen%carried = c_loc(c_carried)
    call report(c_extract(extractor%handle, domain%handle, field%handle, levels, size(levels, kind=c_int), c_chosen, &
                          mesh%handle), status)
  end subroutine

  !> `inside` may be left out only at the level 0, where it is below, as for a signed distance.
  subroutine isoblock_measure(extractor, domain, field, level, measures, inside, status)
    type(isoblock_extractor), intent(in) :: extractor
    type(isoblock_domain), intent(in) :: domain
    type(isoblock_field), intent(in) :: field
    real(c_double), intent(in) :: level
    type(isoblock_measures), intent(out) :: measures
    integer, intent(in), optional :: inside
    integer, intent(out), optional :: status
    integer(c_int) :: outcome
    ! The bits but for the sign, since comparing a NaN would trap.
    if (present(inside) .or. ishft(transfer(level, 0_c_int64_t), 1) == 0) then
      outcome = c_measure(extractor%handle, domain%handle, field%handle, level, &
                          or_else(inside, ISOBLOCK_INSIDE_BELOW), measures)
    else
      ! The call still goes to C, with no side, so that the ranks fail together.
      outcome = c_measure(extractor%handle, domain%handle, field%handle, level, -1_c_int, measures)
      outcome = refusal("inside is needed at a level other than 0: ISOBLOCK_INSIDE_ABOVE or ISOBLOCK_INSIDE_BELOW")
    end if
    call report(outcome, status)
  end subroutine

  impure elemental subroutine destroy_extractor(extractor)
    type(isoblock_extractor), intent(inout) :: extractor
    call c_extractor_destroy(extractor%handle)
    extractor%handle = c_null_ptr
  end subroutine

end module
