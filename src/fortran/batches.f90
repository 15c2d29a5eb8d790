!> Many independent problems on one grid. Problems count from 1.
module isoblock_batches
  use isoblock_calls
  use isoblock_contexts, only: ISOBLOCK_HOST
  use isoblock_domains, only: isoblock_domain
  use isoblock_fields, only: isoblock_field, isoblock_field_create, isoblock_destroy
  use isoblock_meshes, only: isoblock_mesh
  use isoblock_sections, only: isoblock_samples, ISOBLOCK_FLOAT32
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: isoblock_domain_batch, isoblock_field_batch, isoblock_mesh_problem_offsets, isoblock_mesh_first_roots, &
            isoblock_mesh_problem

  interface
    integer(c_int) function c_domain_batch(grid, counts, axis_count, batch) bind(c, name="isoblock_domain_batch")
      import
      type(c_ptr), value :: grid
      integer(c_int64_t), intent(in) :: counts(*)
      integer(c_int), value :: axis_count
      type(c_ptr), intent(out) :: batch
    end function
    integer(c_int) function c_field_batch(first, strides, axis_count, field) bind(c, name="isoblock_field_batch")
      import
      type(c_ptr), value :: first
      integer(c_int64_t), intent(in) :: strides(*)
      integer(c_int), value :: axis_count
      type(c_ptr), intent(out) :: field
    end function
    integer(c_int) function c_problem_offsets(mesh, memory, array) bind(c, name="isoblock_mesh_problem_offsets")
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: memory
      type(c_array), intent(inout) :: array
    end function
    integer(c_int) function c_first_roots(mesh, memory, array) bind(c, name="isoblock_mesh_first_roots")
      import
      type(c_ptr), value :: mesh
      integer(c_int), value :: memory
      type(c_array), intent(inout) :: array
    end function
    integer(c_int) function c_mesh_problem(mesh, problem, one) bind(c, name="isoblock_mesh_problem")
      import
      type(c_ptr), value :: mesh
      integer(c_int64_t), value :: problem
      type(c_ptr), intent(out) :: one
    end function
  end interface

contains

  subroutine isoblock_domain_batch(grid, counts, batch, status)
    type(isoblock_domain), intent(in) :: grid
    integer, intent(in) :: counts(:)
    type(isoblock_domain), intent(out) :: batch
    integer, intent(out), optional :: status
    call report(c_domain_batch(grid%handle, int(counts, c_int64_t), size(counts, kind=c_int), batch%handle), status)
  end subroutine

  !> Sections of one array take the place of strides: `first` is the first problem, and `next` the second along each
  !> axis of the batch. For the columns of `T(:, :, :)` they are `T(1, 1, :)`, and `T(2, 1, :)` and `T(1, 2, :)`.
  subroutine isoblock_field_batch(type, memory, first, next, field, status)
    integer, intent(in) :: type, memory
    type(isoblock_samples), intent(in) :: first, next(:)
    type(isoblock_field), intent(out) :: field
    integer, intent(out), optional :: status
    type(isoblock_field) :: one
    integer(c_int64_t) :: steps(size(next)), bytes
    integer(c_int) :: outcome
    integer :: a, created
    call isoblock_field_create(type, memory, [first], one, created)
    outcome = int(created, c_int)
    if (outcome == 0) then
      bytes = merge(2**(type/2), 4*(type - ISOBLOCK_FLOAT32 + 1), type < ISOBLOCK_FLOAT32)
      do a = 1, size(next)
        steps(a) = transfer(next(a)%place%data, 0_c_intptr_t) - transfer(first%place%data, 0_c_intptr_t)
        if (next(a)%mistake /= "" .or. next(a)%type /= first%type .or. mod(steps(a), bytes) /= 0 .or. &
            any(next(a)%place%extents /= first%place%extents .or. next(a)%place%strides /= first%place%strides)) &
          outcome = refusal("next must be sections like first, of the same array")
      end do
    end if
    if (outcome == 0) outcome = c_field_batch(one%handle, steps/bytes, size(next, kind=c_int), field%handle)
    call isoblock_destroy(one)
    call report(outcome, status)
  end subroutine

  !> With `n = (level - 1)*problems + problem`, that problem's vertices are from `offsets(1, n) + 1` to
  !> `offsets(1, n + 1)`. `offsets(2, :)` is for the simplices.
  subroutine isoblock_mesh_problem_offsets(mesh, offsets, memory, status)
    type(isoblock_mesh), intent(in) :: mesh
    integer(c_int64_t), pointer, intent(out) :: offsets(:, :)
    integer, intent(in), optional :: memory
    integer, intent(out), optional :: status
    type(c_array) :: found
    call report(c_problem_offsets(mesh%handle, or_else(memory, ISOBLOCK_HOST), found), status)
    call c_f_pointer(address_of(found), offsets, [2_c_int64_t, found%rows])
  end subroutine

  subroutine isoblock_mesh_first_roots(mesh, roots, memory, status)
    type(isoblock_mesh), intent(in) :: mesh
    real(c_double), pointer, intent(out) :: roots(:)
    integer, intent(in), optional :: memory
    integer, intent(out), optional :: status
    type(c_array) :: found
    call report(c_first_roots(mesh%handle, or_else(memory, ISOBLOCK_HOST), found), status)
    call c_f_pointer(address_of(found), roots, [found%rows])
  end subroutine

  subroutine isoblock_mesh_problem(mesh, problem, one, status)
    type(isoblock_mesh), intent(in) :: mesh
    integer, intent(in) :: problem
    type(isoblock_mesh), intent(out) :: one
    integer, intent(out), optional :: status
    call report(c_mesh_problem(mesh%handle, int(problem, c_int64_t) - 1, one%handle), status)
  end subroutine

end module
