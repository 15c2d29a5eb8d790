!> A plan at work in a simulation.
module isoblock_analyses
  use isoblock_calls
  use isoblock_contexts
  use isoblock_texts, only: terminated
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: isoblock_analysis_create, isoblock_analysis_from_text, isoblock_analysis_set, isoblock_is_due, &
            isoblock_execute, isoblock_flush, isoblock_destroy

  type, public :: isoblock_analysis
    type(c_ptr) :: handle = c_null_ptr
  end type

  !> `isoblock_analysis_create(path, analysis, comm)` takes a communicator of `mpi` or of `mpi_f08`. In its place may
  !> be `isoblock_context_options`, or nothing for this process alone.
  interface isoblock_analysis_create
    module procedure create_with_options, create_on_integer_communicator, create_on_typed_communicator
  end interface

  !> The step is an integer of 4 or 8 bytes, as for `isoblock_execute`.
  interface isoblock_is_due
    module procedure is_due_at_int32, is_due_at_int64
  end interface

  interface isoblock_execute
    module procedure execute_at_int32, execute_at_int64
  end interface

  interface isoblock_destroy
    module procedure destroy_analysis
  end interface

  interface
    integer(c_int) function c_analysis_create(path, options, analysis) bind(c, name="isoblock_analysis_create")
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_context_options), intent(in) :: options
      type(c_ptr), intent(out) :: analysis
    end function
    integer(c_int) function c_analysis_from_text(text, options, analysis) bind(c, name="isoblock_analysis_from_text")
      import
      character(kind=c_char), intent(in) :: text(*)
      type(c_context_options), intent(in) :: options
      type(c_ptr), intent(out) :: analysis
    end function
    integer(c_int) function c_analysis_set(analysis, parameter, value) bind(c, name="isoblock_analysis_set")
      import
      type(c_ptr), value :: analysis
      character(kind=c_char), intent(in) :: parameter(*)
      real(c_double), value :: value
    end function
    integer(c_int) function c_is_due(analysis, step, time) bind(c, name="isoblock_is_due")
      import
      type(c_ptr), value :: analysis
      integer(c_int64_t), value :: step
      real(c_double), value :: time
    end function
    integer(c_int) function c_execute(analysis, step, time) bind(c, name="isoblock_execute")
      import
      type(c_ptr), value :: analysis
      integer(c_int64_t), value :: step
      real(c_double), value :: time
    end function
    integer(c_int) function c_flush(analysis) bind(c, name="isoblock_flush")
      import
      type(c_ptr), value :: analysis
    end function
    subroutine c_analysis_destroy(analysis) bind(c, name="isoblock_analysis_destroy")
      import
      type(c_ptr), value :: analysis
    end subroutine
  end interface

contains

  subroutine create_with_options(path, analysis, options, status)
    character(*), intent(in) :: path
    type(isoblock_analysis), intent(out) :: analysis
    type(isoblock_context_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    call report(c_analysis_create(terminated(path), c_options_of(options), analysis%handle), status)
  end subroutine

  subroutine create_on_integer_communicator(path, analysis, comm, status)
    character(*), intent(in) :: path
    type(isoblock_analysis), intent(out) :: analysis
    integer, intent(in) :: comm
    integer, intent(out), optional :: status
    call create_with_options(path, analysis, isoblock_context_options(has_communicator=.true., communicator=comm), &
                             status)
  end subroutine

  subroutine create_on_typed_communicator(path, analysis, comm, status)
    character(*), intent(in) :: path
    type(isoblock_analysis), intent(out) :: analysis
    type(MPI_Comm), intent(in) :: comm
    integer, intent(out), optional :: status
    call create_on_integer_communicator(path, analysis, int(comm%MPI_VAL), status)
  end subroutine

  subroutine isoblock_analysis_from_text(text, analysis, options, status)
    character(*), intent(in) :: text
    type(isoblock_analysis), intent(out) :: analysis
    type(isoblock_context_options), intent(in), optional :: options
    integer, intent(out), optional :: status
    call report(c_analysis_from_text(terminated(text), c_options_of(options), analysis%handle), status)
  end subroutine

  subroutine isoblock_analysis_set(analysis, parameter, value, status)
    type(isoblock_analysis), intent(in) :: analysis
    character(*), intent(in) :: parameter
    real(c_double), intent(in) :: value
    integer, intent(out), optional :: status
    call report(c_analysis_set(analysis%handle, terminated(parameter), value), status)
  end subroutine

  logical function is_due_at_int32(analysis, step, time) result(is_due)
    type(isoblock_analysis), intent(in) :: analysis
    integer(c_int32_t), intent(in) :: step
    real(c_double), intent(in) :: time
    is_due = is_due_at_int64(analysis, int(step, c_int64_t), time)
  end function

  logical function is_due_at_int64(analysis, step, time) result(is_due)
    type(isoblock_analysis), intent(in) :: analysis
    integer(c_int64_t), intent(in) :: step
    real(c_double), intent(in) :: time
    is_due = c_is_due(analysis%handle, step, time) /= 0
  end function

  subroutine execute_at_int32(analysis, step, time, status)
    type(isoblock_analysis), intent(in) :: analysis
    integer(c_int32_t), intent(in) :: step
    real(c_double), intent(in) :: time
    integer, intent(out), optional :: status
    call execute_at_int64(analysis, int(step, c_int64_t), time, status)
  end subroutine

  subroutine execute_at_int64(analysis, step, time, status)
    type(isoblock_analysis), intent(in) :: analysis
    integer(c_int64_t), intent(in) :: step
    real(c_double), intent(in) :: time
    integer, intent(out), optional :: status
    call report(c_execute(analysis%handle, step, time), status)
  end subroutine

  subroutine isoblock_flush(analysis, status)
    type(isoblock_analysis), intent(in) :: analysis
    integer, intent(out), optional :: status
    call report(c_flush(analysis%handle), status)
  end subroutine

  impure elemental subroutine destroy_analysis(analysis)
    type(isoblock_analysis), intent(inout) :: analysis
    call c_analysis_destroy(analysis%handle)
    analysis%handle = c_null_ptr
  end subroutine

end module
