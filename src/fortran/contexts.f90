!> Where calls run, and on which ranks.
module isoblock_contexts
  use isoblock_calls
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: isoblock_has_device, isoblock_set_communicator, isoblock_context_create, isoblock_finalize, isoblock_destroy, &
            c_options_of

  integer, parameter, public :: ISOBLOCK_HOST = 0, ISOBLOCK_DEVICE = 1

  type, public :: isoblock_context
    type(c_ptr) :: handle = c_null_ptr
  end type

  type, public :: isoblock_context_options
    integer :: space = ISOBLOCK_DEVICE
    integer :: device = -1
    type(c_ptr) :: stream = c_null_ptr
    logical :: has_communicator = .false.
    integer :: communicator = 0
  end type

  !> Takes a communicator of `mpi` or of `mpi_f08`.
  interface isoblock_set_communicator
    module procedure set_integer_communicator, set_typed_communicator
  end interface

  interface isoblock_destroy
    module procedure destroy_context
  end interface

  type, bind(c), public :: c_context_options
    integer(c_size_t) :: size
    integer(c_int) :: space, device
    type(c_ptr) :: stream
    integer(c_int) :: has_communicator, communicator
  end type

  interface
    integer(c_int) function c_has_device() bind(c, name="isoblock_has_device")
      import
    end function
    integer(c_int) function c_context_create(options, context) bind(c, name="isoblock_context_create")
      import
      type(c_context_options), intent(in) :: options
      type(c_ptr), intent(out) :: context
    end function
    subroutine c_context_destroy(context) bind(c, name="isoblock_context_destroy")
      import
      type(c_ptr), value :: context
    end subroutine
    integer(c_int) function c_finalize() bind(c, name="isoblock_finalize")
      import
    end function
  end interface

contains

  logical function isoblock_has_device()
    isoblock_has_device = c_has_device() /= 0
  end function

  subroutine set_integer_communicator(options, comm)
    type(isoblock_context_options), intent(inout) :: options
    integer, intent(in) :: comm
    options%has_communicator = .true.
    options%communicator = comm
  end subroutine

  subroutine set_typed_communicator(options, comm)
    type(isoblock_context_options), intent(inout) :: options
    type(MPI_Comm), intent(in) :: comm
    call set_integer_communicator(options, int(comm%MPI_VAL))
  end subroutine

  type(c_context_options) function c_options_of(options) result(c_chosen)
    type(isoblock_context_options), intent(in), optional :: options
    type(isoblock_context_options) :: chosen
    if (present(options)) chosen = options
    c_chosen = c_context_options(c_sizeof(c_chosen), chosen%space, chosen%device, chosen%stream, &
                                 flag(chosen%has_communicator), chosen%communicator)
  end function

  subroutine isoblock_context_create(context, options, status)
    type(isoblock_context), intent(out) :: context
    type(isoblock_context_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    call report(c_context_create(c_options_of(options), context%handle), status)
  end subroutine

  subroutine isoblock_finalize(status)
    integer, intent(out), optional :: status
    call report(c_finalize(), status)
  end subroutine

  impure elemental subroutine destroy_context(context)
    type(isoblock_context), intent(inout) :: context
    call c_context_destroy(context%handle)
    context%handle = c_null_ptr
  end subroutine

end module
