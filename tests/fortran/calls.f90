!> Each kind of domain, field and result, from Fortran.
program calls
  use checks
  implicit none

  call make_the_ball()
  call simplices_index_the_vertices()
  call levels_have_their_rows()
  call an_empty_mesh_has_empty_arrays()
  call grids_place_their_nodes()
  call a_map_bends_a_line_into_a_circle()
  call roots_have_directions()
  call components_are_listed_labelled_and_kept()
  call formulas_are_extracted_and_carried()
  call files_are_written()
  call failures_give_a_status()

contains

  subroutine simplices_index_the_vertices()
    real(c_float), pointer :: vertices(:, :)
    integer(c_int32_t), pointer :: simplices(:, :), from_zero(:, :)
    type(isoblock_mesh) :: mesh
    type(isoblock_measures) :: measures
    real(c_double) :: corners(3, 3), volume
    integer :: s
    call isoblock_extract(once, grid, ball, [ball_level], mesh)

    call isoblock_mesh_array(mesh, ISOBLOCK_VERTICES, vertices)
    call isoblock_mesh_array(mesh, ISOBLOCK_SIMPLICES, simplices)

    volume = 0
    do s = 1, size(simplices, 2)
      corners = vertices(:, simplices(:, s))
      volume = volume + dot_product(corners(:, 1), cshift(corners(:, 2), 1)*cshift(corners(:, 3), 2) - &
                                    cshift(corners(:, 2), 2)*cshift(corners(:, 3), 1))/6
    end do
    call isoblock_measure(once, grid, ball, ball_level, measures, ISOBLOCK_INSIDE_BELOW)
    call check(abs(volume - measures%volume) < 1d-2 .and. abs(volume - 4*pi/3*5.5**3) < 25, "the volume")
    call check(all(abs(measures%moment/volume - centre) < 1d-2), "the centroid")
    call check(minval(simplices) == 1 .and. maxval(simplices) == size(vertices, 2), "each vertex is used")
    call isoblock_mesh_array(mesh, ISOBLOCK_SIMPLICES_FROM_ZERO, from_zero)
    call check(all(from_zero == simplices - 1), "simplices from zero")
    call isoblock_measure(once, grid, ball, ball_level, measures, ISOBLOCK_INSIDE_ABOVE)
    call check(abs(measures%volume + volume - (nx - 1)*(ny - 1)*(nz - 1)) < 1d-2, "the other side")
    call isoblock_measure(once, grid, ball, ball_level, measures, status=s)
    call check_refused(s, "inside is needed")
    call isoblock_measure(once, grid, ball, 0d0, measures)
    call check(measures%volume < 1, "at 0 the inside is below")
    call isoblock_destroy(mesh)
  end subroutine

  type(isoblock_mesh) function two_shells() result(mesh)
    type(isoblock_extractor) :: extractor
    call isoblock_extractor_create(extractor)
    call isoblock_extract(extractor, grid, ball, [3.5d0**2, ball_level], mesh, &
                          isoblock_options(real=ISOBLOCK_FLOAT64, normals=.true., edges=.true., cells=.true.), &
                          [isoblock_named_field("square", ball), isoblock_named_field("again", ball)])
    call isoblock_destroy(extractor)
  end function

  subroutine levels_have_their_rows()
    real(c_double), pointer :: vertices(:, :), normals(:, :), weights(:), square(:)
    integer(c_int64_t), pointer :: edge_ids(:), cell_ids(:)
    type(isoblock_mesh) :: mesh
    type(isoblock_counts) :: counts
    type(isoblock_level_range) :: inner, outer
    integer(c_int64_t) :: v
    mesh = two_shells()
    call isoblock_mesh_counts(mesh, counts)
    call isoblock_mesh_level(mesh, 1, inner)
    call isoblock_mesh_level(mesh, 2, outer)
    call isoblock_mesh_array(mesh, ISOBLOCK_VERTICES, vertices)
    call isoblock_mesh_array(mesh, ISOBLOCK_NORMALS, normals)
    call isoblock_mesh_array(mesh, ISOBLOCK_WEIGHTS, weights)
    call isoblock_mesh_array(mesh, ISOBLOCK_EDGE_IDS, edge_ids)
    call isoblock_mesh_array(mesh, ISOBLOCK_CELL_IDS, cell_ids)
    call isoblock_mesh_attribute(mesh, "again   ", square)
    call check(counts%dimension == 3 .and. counts%level_count == 2, "counts")
    call check(inner%first_vertex == 1 .and. outer%first_simplex == inner%simplex_count + 1, "first rows")
    call check(all([size(weights), size(edge_ids), size(square)] == counts%vertex_count), "a row for each vertex")
    call check(size(cell_ids) == counts%simplex_count .and. all(weights >= 0 .and. weights <= 1), "ids and weights")
    call check(all(abs(square(:inner%vertex_count) - inner%level) < 1d-9), "the inner level")
    call check(all(abs(square(outer%first_vertex:) - ball_level) < 1d-9), "the outer level")
    do v = 1, counts%vertex_count
      call check(abs(dot_product(vertices(:, v) - centre, normals(:, v)) - sqrt(square(v))) < 0.05, "normals")
    end do
    call isoblock_destroy(mesh)
  end subroutine

  subroutine an_empty_mesh_has_empty_arrays()
    real(c_float), pointer :: vertices(:, :)
    integer(c_int32_t), pointer :: simplices(:, :), labels(:)
    type(isoblock_mesh) :: mesh
    type(isoblock_components) :: found
    type(isoblock_table) :: table
    call isoblock_extract(once, grid, ball, [-1d0], mesh)
    call isoblock_mesh_array(mesh, ISOBLOCK_VERTICES, vertices)
    call isoblock_mesh_array(mesh, ISOBLOCK_SIMPLICES, simplices)
    call check(all(shape(vertices) == [3, 0]) .and. all(shape(simplices) == [3, 0]), "empty rows")
    call isoblock_find_components(mesh, found)
    call isoblock_components_table(found, table)
    call isoblock_components_labels(found, labels)
    call check(size(table%rows) == 0 .and. size(labels) == 0, "no components")
    call isoblock_destroy(found)
    call isoblock_destroy(mesh)
  end subroutine

  subroutine expect_volume(domain, times_the_balls)
    type(isoblock_domain), intent(inout) :: domain
    integer, intent(in) :: times_the_balls
    type(isoblock_measures) :: plain, measures
    call isoblock_measure(once, grid, ball, ball_level, plain, ISOBLOCK_INSIDE_BELOW)
    call isoblock_measure(once, domain, ball, ball_level, measures, ISOBLOCK_INSIDE_BELOW)
    call check(abs(measures%volume/plain%volume - times_the_balls) < 1d-9, "the volume on another grid")
    call isoblock_destroy(domain)
  end subroutine

  subroutine grids_place_their_nodes()
    real(c_double), target :: ramp(3*ny)
    real(c_float), allocatable, target :: positions(:, :, :, :)
    type(isoblock_domain) :: domain
    type(isoblock_field) :: nodes
    integer :: i, j, k
    ramp = [(j, j=1, 3*ny)]
    call isoblock_grid_create(context, [isoblock_axis(nx, 1, 2), isoblock_axis(nodes=ramp(3*ny:1:-3)), &
                                        isoblock_axis(nz)], domain)
    call expect_volume(domain, 6)

    allocate (positions(3, nx, ny, nz))
    do concurrent(k=1:nz, j=1:ny, i=1:nx)
      positions(:, i, j, k) = [2*i + j, j, i + 2*k]
    end do
    call isoblock_field_create(ISOBLOCK_FLOAT32, ISOBLOCK_HOST, [(isoblock_samples(positions(i, :, :, :)), i=1, 3)], nodes)
    call isoblock_curvilinear_create(context, nodes, domain)
    call isoblock_destroy(nodes)
    call expect_volume(domain, 4)
  end subroutine

  subroutine a_map_bends_a_line_into_a_circle()
    real(c_double), target :: radii(3, 201)
    type(isoblock_domain) :: domains(2)
    type(isoblock_field) :: radius
    type(isoblock_mesh) :: mesh
    real(c_double) :: length
    radii = spread([1, 2, 3], 2, 201)
    call isoblock_grid_create(context, [isoblock_axis(3, 1, 1), isoblock_axis(201, 0, pi/100)], domains(1))
    call isoblock_domain_mapped(domains(1), ISOBLOCK_MAP_CYLINDRICAL, domains(2))
    call isoblock_field_create(ISOBLOCK_FLOAT64, ISOBLOCK_HOST, [isoblock_samples(radii)], radius)
    call isoblock_extract(once, domains(2), radius, [2.5d0], mesh)
    call isoblock_mesh_measure(mesh, length)
    call check(abs(length - 5*pi) < 0.01, "the circle's length")
    call isoblock_destroy(mesh)
    call isoblock_destroy(radius)
    call isoblock_destroy(domains)
  end subroutine

  subroutine roots_have_directions()
    integer(c_int16_t), target :: values(-1:1)
    real(c_float), pointer :: roots(:, :)
    real(c_double), pointer :: weights(:)
    integer(c_int8_t), pointer :: directions(:)
    type(isoblock_domain) :: line
    type(isoblock_field) :: field
    type(isoblock_mesh) :: mesh
    values = int([-1, 3, -1], c_int16_t)
    call isoblock_grid_create(context, [isoblock_axis(3, 10, 2)], line)
    call isoblock_field_create(ISOBLOCK_INT16, ISOBLOCK_HOST, [isoblock_samples(values)], field)
    call isoblock_extract(once, line, field, [0d0], mesh, isoblock_options(inside=ISOBLOCK_INSIDE_ABOVE, edges=.true.))
    call isoblock_mesh_array(mesh, ISOBLOCK_VERTICES, roots)
    call isoblock_mesh_array(mesh, ISOBLOCK_WEIGHTS, weights)
    call isoblock_mesh_array(mesh, ISOBLOCK_DIRECTIONS, directions)
    call check(all(abs(roots(1, :) - [10.5, 13.5]) < 1e-6) .and. all(directions == [-1, 1]), "roots")
    call check(all(abs(weights - [0.25, 0.75]) < 1e-6), "weights")
    call isoblock_destroy(mesh)
    call isoblock_destroy(field)
    call isoblock_destroy(line)
  end subroutine

  subroutine components_are_listed_labelled_and_kept()
    integer(c_int32_t), pointer :: labels(:)
    real(c_double), allocatable :: means(:)
    type(isoblock_mesh) :: mesh, kept
    type(isoblock_components) :: shells
    type(isoblock_table) :: table
    type(isoblock_counts) :: counts
    integer :: n
    mesh = two_shells()
    call isoblock_find_components(mesh, shells)
    call isoblock_components_table(shells, table)
    call isoblock_components_labels(shells, labels)
    call isoblock_component_means(shells, "square", means)
    call check(size(table%rows) == 2 .and. table%global_count == 2, "two shells")
    call check(all(abs(means - [3.5d0**2, ball_level]) < 1d-6), "means")
    do n = 1, 2
      associate (row => table%rows(n))
        call check(row%level_index == n .and. row%closed .and. row%euler_number == 2 .and. .not. any(row%wraps), "a shell")
        call check(all(abs(row%centroid - centre) < 0.01 .and. abs(row%upper - row%lower - 3 - 4*n) < 0.1), "its place")
        call check(count(labels == n) == row%vertex_count, "labels are rows of the table")
      end associate
    end do
    call isoblock_keep_components(shells, isoblock_size_range(min_volume=300), kept)
    call isoblock_mesh_counts(kept, counts)
    call check(counts%simplex_count == table%rows(2)%simplex_count, "the larger is kept")
    call isoblock_destroy(kept)
    call isoblock_destroy(shells)
    call isoblock_destroy(mesh)
  end subroutine

  subroutine formulas_are_extracted_and_carried()
    real(c_double), pointer :: vertices(:, :), values(:)
    type(isoblock_formula) :: formula
    type(isoblock_field) :: derived
    type(isoblock_mesh) :: mesh
    call isoblock_formula_create("(x - 7)**2 + (y - 8)**2 + (z - 9)**2", formula)
    call isoblock_formula_field(formula, derived, real=ISOBLOCK_FLOAT32)
    call check(fingerprint_of(grid, derived, ball_level) == ball_fingerprint, "the ball as a formula")
    call isoblock_destroy(derived)
    call isoblock_destroy(formula)

    call isoblock_formula_create("rho + slope * z", formula, [isoblock_parameter("slope", 0)], ["rho"])
    call isoblock_formula_set(formula, "slope", 2d0)
    call isoblock_formula_field(formula, derived, [isoblock_named_field("rho", ball)])

    call isoblock_extract(once, grid, ball, [ball_level], mesh, isoblock_options(real=ISOBLOCK_FLOAT64), &
                          [isoblock_named_field("sum", derived)])
    call isoblock_mesh_array(mesh, ISOBLOCK_VERTICES, vertices)
    call isoblock_mesh_attribute(mesh, "sum", values)
    call check(size(values) > 0 .and. all(abs(values - ball_level - 2*vertices(3, :)) < 1d-9), "a carried formula")
    call isoblock_destroy(mesh)
    call isoblock_destroy(derived)
    call isoblock_destroy(formula)
  end subroutine

  subroutine files_are_written()
    character(64), parameter :: path = "shells.stl"
    real(c_double), allocatable :: times(:)
    type(isoblock_mesh) :: mesh, fewer
    type(isoblock_counts) :: counts, left
    type(isoblock_series) :: series
    integer :: bytes, status
    mesh = two_shells()
    call isoblock_write(path, mesh)
    call check(index(isoblock_warnings(), "square") > 0, "a warning")
    call isoblock_mesh_counts(mesh, counts)
    inquire (file=path, size=bytes)
    call check(bytes == 84 + 50*counts%simplex_count, "the file's size")
    call isoblock_write_with("calls.vtp", mesh, "compress = true")
    inquire (file="calls.vtp", size=bytes)
    call check(bytes > 0 .and. bytes < 18*counts%simplex_count, "a compressed file's size")
    call isoblock_simplify(mesh, 0.25d0, fewer, status)
    if (index(isoblock_message(), "lacks") == 0) then
      call isoblock_mesh_counts(fewer, left)
      call check(left%level_count == 2 .and. 2*left%simplex_count < counts%simplex_count, "fewer triangles")
      call check(left%simplex_count == 2*left%vertex_count - 8, "they are two spheres")
      call isoblock_destroy(fewer)
    end if
    call isoblock_series_create(context, "calls/run.pvd", series)
    call isoblock_series_append(series, 1d0, mesh)
    call isoblock_series_append(series, 2.5d0, mesh)
    call check(len(isoblock_warnings()) == 0, "no warning")
    call isoblock_series_times(series, times)
    call check(all(abs(times - [1d0, 2.5d0]) < 1d-15), "the times")
    call isoblock_destroy(series)
    call isoblock_destroy(mesh)
  end subroutine

  subroutine failures_give_a_status()
    real(c_float), pointer :: floats(:, :)
    real(c_double), pointer :: list(:)
    type(isoblock_mesh) :: mesh
    type(isoblock_level_range) :: range
    type(isoblock_context) :: other
    integer :: status
    mesh = two_shells()
    call isoblock_mesh_array(mesh, ISOBLOCK_VERTICES, floats, status=status)
    call check_refused(status, "real(c_double) with two axes")
    call check(size(floats) == 0, "nothing to misread")
    call isoblock_mesh_array(mesh, ISOBLOCK_NORMALS, list, status=status)
    call check_refused(status, "two axes")
    call isoblock_mesh_array(mesh, ISOBLOCK_WEIGHTS, list, status=status)
    call check(status == ISOBLOCK_OK, "success")
    call isoblock_mesh_attribute(mesh, "cube", list, status=status)
    call check_refused(status, "'cube'")
    call isoblock_mesh_level(mesh, 0, range, status)
    call check_refused(status, "level_index")
    call isoblock_destroy(mesh)
    call isoblock_destroy(mesh)
    call isoblock_write("none.vtp", mesh, status)
    call check_refused(status, "mesh must not be null")
    call isoblock_context_create(other, isoblock_context_options(device=-2), status)
    call check_refused(status, "device")
    call isoblock_finalize()
    call isoblock_extract(once, grid, ball, [ball_level], mesh, status=status)
    call check(status == ISOBLOCK_WRONG_STATE, "a call that is too late")
    call check(index(isoblock_version(), ".") > 1, "a version")
  end subroutine

end program
