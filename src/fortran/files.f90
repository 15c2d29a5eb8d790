!> Mesh files, and series of them.
module isoblock_files
  use isoblock_calls
  use isoblock_contexts, only: isoblock_context
  use isoblock_meshes, only: isoblock_mesh
  use isoblock_texts
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: isoblock_write, isoblock_write_with, isoblock_warnings, isoblock_series_create, isoblock_series_append, &
            isoblock_series_times, isoblock_destroy

  type, public :: isoblock_series
    type(c_ptr) :: handle = c_null_ptr
  end type

  interface isoblock_destroy
    module procedure destroy_series
  end interface

  interface
    integer(c_int) function c_write(path, mesh) bind(c, name="isoblock_write")
      import
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), value :: mesh
    end function
    integer(c_int) function c_write_with(path, mesh, options) bind(c, name="isoblock_write_with")
      import
      character(kind=c_char), intent(in) :: path(*), options(*)
      type(c_ptr), value :: mesh
    end function
    type(c_ptr) function c_warnings() bind(c, name="isoblock_warnings")
      import
    end function
    integer(c_int) function c_series_create(context, path, series) bind(c, name="isoblock_series_create")
      import
      type(c_ptr), value :: context
      character(kind=c_char), intent(in) :: path(*)
      type(c_ptr), intent(out) :: series
    end function
    integer(c_int) function c_series_append(series, time, mesh) bind(c, name="isoblock_series_append")
      import
      type(c_ptr), value :: series, mesh
      real(c_double), value :: time
    end function
    integer(c_int) function c_series_times(series, times) bind(c, name="isoblock_series_times")
      import
      type(c_ptr), value :: series
      type(c_array), intent(inout) :: times
    end function
    subroutine c_series_destroy(series) bind(c, name="isoblock_series_destroy")
      import
      type(c_ptr), value :: series
    end subroutine
  end interface

contains

  subroutine isoblock_write(path, mesh, status)
    character(*), intent(in) :: path
    type(isoblock_mesh), intent(in) :: mesh
    integer, intent(out), optional :: status
    call report(c_write(terminated(path), mesh%handle), status)
  end subroutine

  subroutine isoblock_write_with(path, mesh, options, status)
    character(*), intent(in) :: path, options
    type(isoblock_mesh), intent(in) :: mesh
    integer, intent(out), optional :: status
    call report(c_write_with(terminated(path), mesh%handle, terminated(options)), status)
  end subroutine

  function isoblock_warnings() result(warnings)
    character(:), allocatable :: warnings
    warnings = text_at(c_warnings())
  end function

  subroutine isoblock_series_create(context, path, series, status)
    type(isoblock_context), intent(in) :: context
    character(*), intent(in) :: path
    type(isoblock_series), intent(out) :: series
    integer, intent(out), optional :: status
    call report(c_series_create(context%handle, terminated(path), series%handle), status)
  end subroutine

  subroutine isoblock_series_append(series, time, mesh, status)
    type(isoblock_series), intent(in) :: series
    real(c_double), intent(in) :: time
    type(isoblock_mesh), intent(in) :: mesh
    integer, intent(out), optional :: status
    call report(c_series_append(series%handle, time, mesh%handle), status)
  end subroutine

  subroutine isoblock_series_times(series, times, status)
    type(isoblock_series), intent(in) :: series
    real(c_double), allocatable, intent(out) :: times(:)
    integer, intent(out), optional :: status
    type(c_array) :: found
    real(c_double), pointer :: kept(:)
    call report(c_series_times(series%handle, found), status)
    call c_f_pointer(address_of(found), kept, [found%rows])
    times = kept
  end subroutine

  impure elemental subroutine destroy_series(series)
    type(isoblock_series), intent(inout) :: series
    call c_series_destroy(series%handle)
    series%handle = c_null_ptr
  end subroutine

end module
