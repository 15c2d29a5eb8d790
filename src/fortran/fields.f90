!> A value at each sample of a domain.
module isoblock_fields
  use isoblock_calls
  use isoblock_sections
  use isoblock_texts
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: isoblock_field_create, isoblock_destroy, store_named_fields, store_samples

  type, public :: isoblock_field
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: isoblock_named_field
    character(name_length) :: name
    type(isoblock_field) :: field
  end type

  interface isoblock_destroy
    module procedure destroy_field
  end interface

  interface
    integer(c_int) function c_field_create(type, memory, arrays, array_count, field) &
      bind(c, name="isoblock_field_create")
      import
      integer(c_int), value :: type, memory
      type(c_samples), intent(in) :: arrays(*)
      integer(c_int64_t), value :: array_count
      type(c_ptr), intent(out) :: field
    end function
    subroutine c_field_destroy(field) bind(c, name="isoblock_field_destroy")
      import
      type(c_ptr), value :: field
    end subroutine
  end interface

contains

  !> `type` is that of the arrays, which a rank with no block could not tell from them. It may also be the unsigned
  !> type of their width.
  subroutine isoblock_field_create(type, memory, arrays, field, status)
    integer, intent(in) :: type, memory
    type(isoblock_samples), intent(in) :: arrays(:)
    type(isoblock_field), intent(out) :: field
    integer, intent(out), optional :: status
    type(c_samples), allocatable :: places(:)
    character(:), allocatable :: complaint
    call store_samples(type, arrays, places, complaint)
    if (complaint /= "") then
      call report(refusal(complaint), status)
    else
      call report(c_field_create(int(type, c_int), int(memory, c_int), places, size(places, kind=c_int64_t), &
                                 field%handle), status)
    end if
  end subroutine

  !> The arrays as C takes them, and what is wrong with them, if anything.
  subroutine store_samples(type, arrays, places, complaint)
    integer, intent(in) :: type
    type(isoblock_samples), intent(in) :: arrays(:)
    type(c_samples), allocatable, intent(out) :: places(:)
    character(:), allocatable, intent(out) :: complaint
    integer :: signed_type, n
    allocate (places(size(arrays)), source=arrays%place)
    signed_type = merge(type - mod(type, 2), type, type <= ISOBLOCK_UINT64)
    complaint = ""
    if (any(arrays%type /= signed_type)) complaint = "type must be that of each array"
    n = findloc(arrays%mistake /= "", .true., dim=1)
    if (n > 0) complaint = "arrays "//arrays(n)%mistake
  end subroutine

  !> The list as C takes it, with its names kept in `store`.
  subroutine store_named_fields(list, store, c_list)
    type(isoblock_named_field), intent(in), optional :: list(:)
    character(kind=c_char), allocatable, target, intent(out) :: store(:, :)
    type(c_named_field), allocatable, intent(out) :: c_list(:)
    type(c_ptr), allocatable :: names(:)
    integer :: n
    allocate (c_list(0))
    if (.not. present(list)) return
    allocate (names(size(list)))
    call store_texts([(list(n)%name, n=1, size(list))], store, names)
    c_list = [(c_named_field(names(n), list(n)%field%handle), n=1, size(list))]
  end subroutine

  impure elemental subroutine destroy_field(field)
    type(isoblock_field), intent(inout) :: field
    call c_field_destroy(field%handle)
    field%handle = c_null_ptr
  end subroutine

end module
