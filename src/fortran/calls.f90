!> What the modules share in calling C. None of it is part of `use isoblock`.
module isoblock_calls
  use isoblock_statuses
  use isoblock_texts, only: terminated
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: report, refusal, flag, or_else, address_of

  !> `isoblock_array`.
  type, bind(c), public :: c_array
    type(c_ptr) :: data = c_null_ptr
    integer(c_int64_t) :: rows = 0
    integer(c_int) :: components = 0, type = 0
  end type

  !> `isoblock_samples`.
  type, bind(c), public :: c_samples
    type(c_ptr) :: data = c_null_ptr
    integer(c_int64_t) :: extents(3) = 0, strides(3) = 0, lower(3) = 0
  end type

  !> `isoblock_named_field`.
  type, bind(c), public :: c_named_field
    type(c_ptr) :: name, field
  end type

  !> Two `bind(c)` types with equal names and components are one type. So this is the communicator of `mpi_f08`, as
  !> the MPI standard declares it, and the module needs no MPI.
  type, bind(c), public :: MPI_Comm
    integer(c_int) :: MPI_VAL
  end type

contains

  !> Hands the outcome of a call to the caller, or ends the program if it is a failure that nobody asked for.
  subroutine report(outcome, status)
    integer(c_int), intent(in) :: outcome
    integer, intent(out), optional :: status
    character(:), allocatable :: message
    if (present(status)) then
      status = outcome
    else if (outcome /= ISOBLOCK_OK) then
      message = isoblock_message()
      error stop message
    end if
  end subroutine

  !> The outcome of a mistake that only Fortran can make.
  integer(c_int) function refusal(complaint)
    character(*), intent(in) :: complaint
    interface
      integer(c_int) function c_refuse(message) bind(c, name="isoblock_refuse")
        import
        character(kind=c_char), intent(in) :: message(*)
      end function
    end interface
    refusal = c_refuse(terminated("isoblock: "//complaint))
  end function

  elemental integer(c_int) function flag(is_set)
    logical, intent(in) :: is_set
    flag = merge(1, 0, is_set)
  end function

  pure integer(c_int) function or_else(given, default)
    integer, intent(in), optional :: given
    integer, intent(in) :: default
    or_else = default
    if (present(given)) or_else = given
  end function

  !> C gives null for no rows, of which Fortran would make a pointer that has no size to ask for.
  type(c_ptr) function address_of(array)
    type(c_array), intent(in) :: array
    real(c_double), target, save :: nothing
    address_of = array%data
    if (array%rows == 0) address_of = c_loc(nothing)
  end function

end module
