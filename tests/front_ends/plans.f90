!> Plans from Fortran: each way to publish, results and mistakes. With an argument, also a picture.
program plans
  use checks
  implicit none

  character(*), parameter :: eol = new_line("a")
  character(*), parameter :: plan = "[parameters]"//eol//"shift = 0"//eol//"[[surface]]"//eol//"name = 'ball'"//eol// &
                             "field = 'f - shift'"//eol//"below = 30.25"//eol//"every = 2"//eol//"components = true"//eol
  type(isoblock_axis), parameter :: corners(3) = [isoblock_axis(nx + 1), isoblock_axis(ny + 1), isoblock_axis(nz + 1)]
  type(isoblock_block), parameter :: all_cells = isoblock_block(cells=[nx, ny, nz])
  type(isoblock_analysis) :: analysis
  integer :: step = 0

  call make_the_ball()
  call isoblock_analysis_from_text(plan, analysis)
  call each_way_to_publish()
  call parameters_and_meshes()
  call mistakes()
  call isoblock_destroy(analysis)
  if (command_argument_count() > 0) call a_picture()
  call isoblock_destroy(ball)
  call isoblock_destroy(grid)
  call isoblock_destroy(context)

contains

  subroutine expect_radius(radius, what)
    real, intent(in) :: radius
    character(*), intent(in) :: what
    real(c_double), allocatable :: volumes(:)
    step = step + 2
    call isoblock_execute(analysis, step, 1d0*step)
    call isoblock_result(analysis, "ball.components", "volume", volumes)
    call check(size(volumes) == 1 .and. all(abs((volumes*3/(4*pi))**(1/3d0) - radius) < 0.1), what)
  end subroutine

  subroutine each_way_to_publish()
    integer(c_int16_t), allocatable, target :: padded(:, :, :)
    real(c_double) :: centroid
    call isoblock_publish(analysis, grid)
    call isoblock_publish(analysis, "f", ball)
    call expect_radius(5.5, "handles")
    call isoblock_publish(analysis, unit_axes)
    call isoblock_publish(analysis, "f", ball_values)
    call expect_radius(5.5, "a grid")
    call isoblock_publish(analysis, corners, [all_cells])
    call isoblock_publish(analysis, "f", ISOBLOCK_FLOAT64, ISOBLOCK_HOST, [isoblock_samples(ball_values, all_cells)])
    call expect_radius(5.5, "a list of arrays")

    allocate (padded(-1:nx + 1, 0:ny, nz + 3), source=0_c_int16_t)
    padded(1:nx, 1:ny, 1:nz) = int(ball_values, c_int16_t)
    call isoblock_publish(analysis, "f", padded, halo=[2, 1, 0])
    call expect_radius(5.5, "a halo")
    call isoblock_result(analysis, "ball.components", "centroid_x", 1, centroid)
    call check(abs(centroid - 7.5d0) < 1d-6, "the halo is left out")
    call isoblock_publish(analysis, "f", ball_values)
  end subroutine

  subroutine parameters_and_meshes()
    type(isoblock_mesh) :: mesh
    real(c_float), pointer :: vertices(:, :)
    call isoblock_analysis_set(analysis, "shift", 16 - 30.25d0)
    call check(.not. isoblock_is_due(analysis, step + 1, 1d2), "an odd step")
    call check(isoblock_is_due(analysis, step + 2_c_int64_t, 1d2), "an even step")
    call expect_radius(4.0, "a parameter")
    call isoblock_result_mesh(analysis, "ball", mesh)
    call isoblock_mesh_array(mesh, ISOBLOCK_VERTICES, vertices)
    call check(abs(maxval(vertices(1, :)) - 11.5) < 1e-3, "the mesh")
    call isoblock_destroy(mesh)
  end subroutine

  subroutine mistakes()
    type(isoblock_analysis) :: none
    real(c_double), pointer :: nowhere(:, :, :)
    real(c_double), allocatable :: values(:)
    real(c_double) :: value
    character(:), allocatable :: text
    integer :: status
    call isoblock_execute(none, 0, 0d0, status)
    call check_refused(status, "analysis")
    call isoblock_analysis_from_text("[[surfaces]]", none, status=status)
    call check_refused(status, "'surface'")
    call isoblock_analysis_create("missing.toml", none, status=status)
    call check(status == ISOBLOCK_FAILURE, "a missing plan")
    call isoblock_result(analysis, "ball", "level", 0, value, status)
    call check_refused(status, "row")
    call isoblock_result(analysis, "bal", "level", 1, text, status)
    call check_refused(status, "ball.components")
    call isoblock_result(analysis, "ball", "levels", values, status)
    call check_refused(status, "no column")
    call check(size(values) == 0 .and. text == "", "results are empty after a failure")

    call isoblock_analysis_set(analysis, "shift", -99d0)
    call isoblock_execute(analysis, 100, 1d2)
    call isoblock_result(analysis, "ball.components", "volume", values)
    call check(size(values) == 0, "no surface gives no rows")
    call isoblock_result(analysis, "ball.components", "volumes", values, status)
    call check_refused(status, "no column")

    nullify (nowhere)
    call isoblock_publish(analysis, "f", nowhere, status=status)
    call check_refused(status, "allocated")
    call isoblock_execute(analysis, 102, 2d2, status)
    call check_refused(status, "'f' was refused")
    call isoblock_publish(analysis, "f", ball_values, halo=[0, 0], status=status)
    call check_refused(status, "each axis")
    call isoblock_publish(analysis, corners, [isoblock_block(cells=[nx - 2, ny, nz])])
    call isoblock_publish(analysis, "f", ball_values)
    call isoblock_execute(analysis, 102, 2d2, status)
    call check_refused(status, "halo")
  end subroutine

  subroutine a_picture()
    character(24) :: header
    integer :: file, bytes
    call isoblock_analysis_from_text(plan//"write = 'ball-{step}.png'"//eol//"picture = { size = [200, 120] }", analysis)
    call isoblock_publish(analysis, unit_axes)
    call isoblock_publish(analysis, "f", ball_values)
    call isoblock_execute(analysis, 123456, 0d0)
    call isoblock_flush(analysis)
    open (newunit=file, file="ball-123456.png", access="stream", status="old")
    read (file) header
    inquire (file, size=bytes)
    close (file, status="delete")
    call check(header(2:4) == "PNG" .and. ichar(header(20:20)) == 200 .and. ichar(header(24:24)) == 120, "its size")
    call check(bytes > 2000, "it is not blank")
    call isoblock_destroy(analysis)
  end subroutine

end program
