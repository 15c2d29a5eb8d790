!> Winds on the faces of cells, through a plan and through a formula. Both go by way of C.
program staggered
  use isoblock
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none

  integer, parameter :: nx = 8, ny = 6
  character, parameter :: newline = new_line("")
  real(real64), target :: u(0:nx, 0:ny + 1), v(0:nx + 1, 0:ny)
  type(isoblock_axis), parameter :: corners(2) = [isoblock_axis(nx + 1), isoblock_axis(ny + 1)]
  integer :: i, j

  ! The divergence is 0, and the vorticity is -3 y.
  do concurrent(j=0:ny + 1, i=0:nx)
    u(i, j) = i**2 + (j - 0.5d0)**2/2
  end do
  do concurrent(j=0:ny, i=0:nx + 1)
    v(i, j) = -2*(i - 0.5d0)*j
  end do
  call through_a_plan()
  call through_a_formula()

contains

  subroutine through_a_plan()
    type(isoblock_analysis) :: analysis
    real(real64) :: area, divergence
    integer :: status
    call isoblock_analysis_from_text("[[measure]]"//newline//"field = 'vorticity(u, v)'"//newline//"above = -6"//newline// &
                                     "integrals = { d = 'abs(divergence(u, v))' }", analysis)
    call isoblock_publish(analysis, corners, [isoblock_block(lower=[0, 0, 0], cells=[nx, ny, 0])])

    call isoblock_stagger(analysis, "u", "x")
    call isoblock_publish(analysis, "u", u, halo=[0, 1])  ! u(0:nx, 0:ny + 1)

    call isoblock_publish(analysis, "v", v, halo=[1, 0])
    call isoblock_stagger(analysis, "v", "y")
    call isoblock_execute(analysis, 0, 0d0)
    call isoblock_result(analysis, "measure", "area", 1, area)
    call isoblock_result(analysis, "measure", "d", 1, divergence)
    if (abs(area - 2*nx) > 1d-12 .or. .not. divergence < 1d-12) error stop "the plan's numbers"

    call isoblock_publish(analysis, "u", u(1:, :), halo=[0, 1])
    call isoblock_execute(analysis, 1, 1d0, status)
    if (index(isoblock_message(), "field 'u' has 8 values along x") == 0) error stop "a face is missing"
    call isoblock_stagger(analysis, "u", "i", status)
    if (status /= ISOBLOCK_INVALID_ARGUMENT) error stop "no axis"
    call isoblock_destroy(analysis)
  end subroutine

  subroutine through_a_formula()
    type(isoblock_context) :: context
    type(isoblock_extractor) :: once
    type(isoblock_domain) :: grid
    type(isoblock_field) :: faces, slope
    type(isoblock_formula) :: formula
    type(isoblock_measures) :: measures
    call isoblock_context_create(context)
    call isoblock_grid_create(context, [isoblock_axis(nx), isoblock_axis(ny)], grid)
    call isoblock_field_create(ISOBLOCK_FLOAT64, ISOBLOCK_HOST, [isoblock_samples(u(:, 1:ny))], faces)
    call isoblock_field_stagger(faces, "x")
    call isoblock_formula_create("ddx(u)", formula, fields=["u"])
    call isoblock_formula_field(formula, slope, [isoblock_named_field("u", faces)])
    call isoblock_measure(once, grid, slope, 6d0, measures, ISOBLOCK_INSIDE_BELOW)
    if (abs(measures%volume - 2.5d0*(ny - 1)) > 1d-12) error stop "the formula's area"
    call isoblock_destroy(faces)
    call isoblock_destroy(slope)
    call isoblock_destroy(formula)
    call isoblock_destroy(grid)
    call isoblock_destroy(context)
  end subroutine

end program
