!> What a plan gave, by the names of its tables and columns.
module isoblock_results
  use isoblock_analyses, only: isoblock_analysis
  use isoblock_calls
  use isoblock_meshes, only: isoblock_mesh
  use isoblock_statuses, only: ISOBLOCK_OK
  use isoblock_texts
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: isoblock_result, isoblock_result_shape, isoblock_result_column, isoblock_result_mesh

  !> `isoblock_result(analysis, table, column, row, value)` gives a `real(c_double)` or an allocatable text. With no
  !> `row`, it gives the whole column in an allocatable array.
  interface isoblock_result
    module procedure number_in_row, text_in_row, whole_column
  end interface

  interface
    integer(c_int) function c_result(analysis, table, column, row, value) bind(c, name="isoblock_result")
      import
      type(c_ptr), value :: analysis
      character(kind=c_char), intent(in) :: table(*), column(*)
      integer(c_int64_t), value :: row
      real(c_double), intent(out) :: value
    end function
    integer(c_int) function c_result_text(analysis, table, column, row, text) bind(c, name="isoblock_result_text")
      import
      type(c_ptr), value :: analysis
      character(kind=c_char), intent(in) :: table(*), column(*)
      integer(c_int64_t), value :: row
      type(c_ptr), intent(inout) :: text
    end function
    integer(c_int) function c_result_shape(analysis, table, rows, columns) bind(c, name="isoblock_result_shape")
      import
      type(c_ptr), value :: analysis
      character(kind=c_char), intent(in) :: table(*)
      integer(c_int64_t), intent(inout) :: rows
      integer(c_int), intent(inout) :: columns
    end function
    integer(c_int) function c_result_column(analysis, table, column_index, name) bind(c, name="isoblock_result_column")
      import
      type(c_ptr), value :: analysis
      character(kind=c_char), intent(in) :: table(*)
      integer(c_int), value :: column_index
      type(c_ptr), intent(inout) :: name
    end function
    integer(c_int) function c_result_mesh(analysis, surface, mesh) bind(c, name="isoblock_result_mesh")
      import
      type(c_ptr), value :: analysis
      character(kind=c_char), intent(in) :: surface(*)
      type(c_ptr), intent(out) :: mesh
    end function
  end interface

contains

  subroutine number_in_row(analysis, table, column, row, value, status)
    type(isoblock_analysis), intent(in) :: analysis
    character(*), intent(in) :: table, column
    integer, intent(in) :: row
    real(c_double), intent(out) :: value
    integer, intent(out), optional :: status
    call report(c_result(analysis%handle, terminated(table), terminated(column), row - 1_c_int64_t, value), status)
  end subroutine

  subroutine text_in_row(analysis, table, column, row, value, status)
    type(isoblock_analysis), intent(in) :: analysis
    character(*), intent(in) :: table, column
    integer, intent(in) :: row
    character(:), allocatable, intent(out) :: value
    integer, intent(out), optional :: status
    type(c_ptr) :: text
    text = c_null_ptr
    call report(c_result_text(analysis%handle, terminated(table), terminated(column), row - 1_c_int64_t, text), status)
    value = text_at(text)
  end subroutine

  subroutine whole_column(analysis, table, column, values, status)
    type(isoblock_analysis), intent(in) :: analysis
    character(*), intent(in) :: table, column
    real(c_double), allocatable, intent(out) :: values(:)
    integer, intent(out), optional :: status
    character(:), allocatable :: name
    real(c_double) :: unused
    integer :: rows, columns, row, n, outcome
    call isoblock_result_shape(analysis, table, rows, columns, outcome)
    allocate (values(rows))
    do n = 1, columns
      call isoblock_result_column(analysis, table, n, name)
      if (name == column) exit
    end do
    ! A wrong name is refused even where there are no rows.
    if (n > columns) call number_in_row(analysis, table, column, 1, unused, outcome)
    do row = 1, rows
      if (outcome == ISOBLOCK_OK) call number_in_row(analysis, table, column, row, values(row), outcome)
    end do
    if (outcome /= ISOBLOCK_OK) values = values(:0)
    call report(int(outcome, c_int), status)
  end subroutine

  subroutine isoblock_result_shape(analysis, table, rows, columns, status)
    type(isoblock_analysis), intent(in) :: analysis
    character(*), intent(in) :: table
    integer, intent(out), optional :: rows, columns, status
    integer(c_int64_t) :: row_count
    integer(c_int) :: column_count
    row_count = 0
    column_count = 0
    call report(c_result_shape(analysis%handle, terminated(table), row_count, column_count), status)
    if (present(rows)) rows = int(row_count)
    if (present(columns)) columns = column_count
  end subroutine

  subroutine isoblock_result_column(analysis, table, column_index, name, status)
    type(isoblock_analysis), intent(in) :: analysis
    character(*), intent(in) :: table
    integer, intent(in) :: column_index
    character(:), allocatable, intent(out) :: name
    integer, intent(out), optional :: status
    type(c_ptr) :: text
    text = c_null_ptr
    call report(c_result_column(analysis%handle, terminated(table), int(max(column_index, 0) - 1, c_int), text), status)
    name = text_at(text)
  end subroutine

  subroutine isoblock_result_mesh(analysis, surface, mesh, status)
    type(isoblock_analysis), intent(in) :: analysis
    character(*), intent(in) :: surface
    type(isoblock_mesh), intent(out) :: mesh
    integer, intent(out), optional :: status
    call report(c_result_mesh(analysis%handle, terminated(surface), mesh%handle), status)
  end subroutine

end module
