!> The columns of a ball, as a batch.
program batches
  use, intrinsic :: iso_c_binding  ! first, or gfortran 12 refuses the result of c_loc
  use checks
  implicit none

  type(isoblock_domain) :: column, columns
  type(isoblock_field) :: field, no_field
  type(isoblock_mesh) :: mesh, middle
  type(isoblock_counts) :: counts
  integer(c_int64_t), pointer :: offsets(:, :)
  real(c_double), pointer :: roots(:)
  real(c_double) :: room
  integer :: i, j, n, status

  call make_the_ball()
  call isoblock_grid_create(context, unit_axes(3:), column)
  call isoblock_domain_batch(column, [nx, ny], columns)
  call isoblock_field_batch(ISOBLOCK_FLOAT64, ISOBLOCK_HOST, isoblock_samples(ball_values(1, 1, :)), &
                            [isoblock_samples(ball_values(2, 1, :)), isoblock_samples(ball_values(1, 2, :))], field)
  call isoblock_extract(once, columns, field, [ball_level], mesh)
  call isoblock_mesh_problem_offsets(mesh, offsets)
  call isoblock_mesh_first_roots(mesh, roots)
  call check(size(roots) == nx*ny .and. all(shape(offsets) == [2, nx*ny + 1]), "a row for each column")
  do j = 1, ny
    do i = 1, nx
      n = i + nx*(j - 1)
      room = ball_level - ball_values(i, j, 10)
      call check(offsets(1, n + 1) - offsets(1, n) == merge(2, 0, room >= 0), "two roots or none")
      if (room >= 0) call check(abs(roots(n) - (9 - sqrt(room))) <= 0.25d0, "the first root")
    end do
  end do
  call isoblock_mesh_problem(mesh, 8 + nx*8, middle)
  call isoblock_mesh_counts(middle, counts)
  call check(counts%vertex_count == 2, "the column through the centre")

  call isoblock_field_batch(ISOBLOCK_FLOAT64, ISOBLOCK_HOST, isoblock_samples(ball_values(1, 1, :)), &
                            [isoblock_samples(ball_values(1, :, 1))], no_field, status)
  call check_refused(status, "sections like first")
  call isoblock_destroy(middle)
  call isoblock_destroy(mesh)
  call isoblock_destroy(field)
  call isoblock_destroy(columns)
  call isoblock_destroy(column)
end program
