!> Values that lie on the faces of cells, as those of `u(0:n)` do.
module isoblock_staggering
  use isoblock_analyses, only: isoblock_analysis
  use isoblock_calls
  use isoblock_fields, only: isoblock_field
  use isoblock_texts, only: terminated
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: isoblock_stagger, isoblock_field_stagger

  interface
    integer(c_int) function c_stagger(analysis, name, along) bind(c, name="isoblock_stagger")
      import
      type(c_ptr), value :: analysis
      character(kind=c_char), intent(in) :: name(*), along(*)
    end function
    integer(c_int) function c_field_stagger(field, along) bind(c, name="isoblock_field_stagger")
      import
      type(c_ptr), value :: field
      character(kind=c_char), intent(in) :: along(*)
    end function
  end interface

contains

  subroutine isoblock_stagger(analysis, name, along, status)
    type(isoblock_analysis), intent(in) :: analysis
    character(*), intent(in) :: name, along
    integer, intent(out), optional :: status
    call report(c_stagger(analysis%handle, terminated(name), terminated(along)), status)
  end subroutine

  subroutine isoblock_field_stagger(field, along, status)
    type(isoblock_field), intent(in) :: field
    character(*), intent(in) :: along
    integer, intent(out), optional :: status
    call report(c_field_stagger(field%handle, terminated(along)), status)
  end subroutine

end module
