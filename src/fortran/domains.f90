!> Which samples exist, who owns them, and where they are.
module isoblock_domains
  use isoblock_calls
  use isoblock_contexts, only: isoblock_context
  use isoblock_fields, only: isoblock_field
  use isoblock_sections, only: isoblock_block
  use, intrinsic :: iso_c_binding
  implicit none
  private
  public :: isoblock_grid_create, isoblock_curvilinear_create, isoblock_blocks_create, isoblock_domain_mapped, &
            isoblock_destroy, store_axes, c_layout_of

  integer, parameter, public :: ISOBLOCK_CENTRING_CELL = 0, ISOBLOCK_CENTRING_NODE = 1
  integer, parameter, public :: ISOBLOCK_BOUNDARY_OPEN = 0, ISOBLOCK_BOUNDARY_TO_WALL = 1, &
                                ISOBLOCK_BOUNDARY_CLOSED = 2, ISOBLOCK_BOUNDARY_PERIODIC = 3
  integer, parameter, public :: ISOBLOCK_SEAMS_OPEN = 0, ISOBLOCK_SEAMS_STITCHED = 1
  integer, parameter, public :: ISOBLOCK_MAP_NONE = 0, ISOBLOCK_MAP_CYLINDRICAL = 1, ISOBLOCK_MAP_SPHERICAL = 2

  type, public :: isoblock_domain
    type(c_ptr) :: handle = c_null_ptr
  end type

  !> `isoblock_axis(count, origin, spacing)`, or `isoblock_axis(nodes=positions)`, which must be a `target`.
  type, public :: isoblock_axis
    integer(c_int64_t) :: count = 0
    real(c_double) :: origin = 0, spacing = 1
    real(c_double), pointer :: nodes(:) => null()
  end type

  type, public :: isoblock_block_layout
    integer :: centring = ISOBLOCK_CENTRING_CELL
    integer :: valid_ghosts = 0
    integer :: boundaries(3) = ISOBLOCK_BOUNDARY_TO_WALL
    integer :: refinement_ratio = 2
    integer :: seams = ISOBLOCK_SEAMS_STITCHED
  end type

  interface isoblock_destroy
    module procedure destroy_domain
  end interface

  type, public :: packed_nodes
    real(c_double), allocatable :: nodes(:)
  end type

  type, bind(c), public :: c_axis
    integer(c_int64_t) :: count
    real(c_double) :: origin, spacing
    type(c_ptr) :: nodes
  end type

  type, bind(c), public :: c_block_layout
    integer(c_size_t) :: size
    integer(c_int) :: centring, valid_ghosts, boundaries(3), refinement_ratio, seams, reserved
  end type

  interface
    integer(c_int) function c_grid_create(context, dimension, axes, domain) bind(c, name="isoblock_grid_create")
      import
      type(c_ptr), value :: context
      integer(c_int), value :: dimension
      type(c_axis), intent(in) :: axes(*)
      type(c_ptr), intent(out) :: domain
    end function
    integer(c_int) function c_curvilinear_create(context, nodes, domain) bind(c, name="isoblock_curvilinear_create")
      import
      type(c_ptr), value :: context, nodes
      type(c_ptr), intent(out) :: domain
    end function
    integer(c_int) function c_blocks_create(context, dimension, nodes, blocks, block_count, layout, domain) &
      bind(c, name="isoblock_blocks_create")
      import
      type(c_ptr), value :: context
      integer(c_int), value :: dimension
      type(c_axis), intent(in) :: nodes(*)
      type(isoblock_block), intent(in) :: blocks(*)
      integer(c_int64_t), value :: block_count
      type(c_block_layout), intent(in) :: layout
      type(c_ptr), intent(out) :: domain
    end function
    integer(c_int) function c_domain_mapped(domain, map, mapped) bind(c, name="isoblock_domain_mapped")
      import
      type(c_ptr), value :: domain
      integer(c_int), value :: map
      type(c_ptr), intent(out) :: mapped
    end function
    subroutine c_domain_destroy(domain) bind(c, name="isoblock_domain_destroy")
      import
      type(c_ptr), value :: domain
    end subroutine
  end interface

contains

  !> The axes as C takes them, with their nodes packed in `store`.
  subroutine store_axes(axes, store, c_axes)
    type(isoblock_axis), intent(in) :: axes(:)
    type(packed_nodes), target, intent(out) :: store(:)
    type(c_axis), intent(out) :: c_axes(:)
    integer :: a
    do a = 1, size(axes)
      c_axes(a) = c_axis(axes(a)%count, axes(a)%origin, axes(a)%spacing, c_null_ptr)
      if (.not. associated(axes(a)%nodes)) cycle
      store(a)%nodes = axes(a)%nodes
      c_axes(a)%count = size(store(a)%nodes)
      if (c_axes(a)%count > 0) c_axes(a)%nodes = c_loc(store(a)%nodes)
    end do
  end subroutine

  type(c_block_layout) function c_layout_of(layout) result(c_chosen)
    type(isoblock_block_layout), intent(in), optional :: layout
    type(isoblock_block_layout) :: chosen
    if (present(layout)) chosen = layout
    c_chosen = c_block_layout(c_sizeof(c_chosen), chosen%centring, chosen%valid_ghosts, chosen%boundaries, &
                              chosen%refinement_ratio, chosen%seams, 0)
  end function

  subroutine isoblock_grid_create(context, axes, domain, status)
    type(isoblock_context), intent(in) :: context
    type(isoblock_axis), intent(in) :: axes(:)
    type(isoblock_domain), intent(out) :: domain
    integer, intent(out), optional :: status
    type(packed_nodes), target :: store(size(axes))
    type(c_axis) :: c_axes(size(axes))
    call store_axes(axes, store, c_axes)
    call report(c_grid_create(context%handle, size(axes, kind=c_int), c_axes, domain%handle), status)
  end subroutine

  subroutine isoblock_curvilinear_create(context, nodes, domain, status)
    type(isoblock_context), intent(in) :: context
    type(isoblock_field), intent(in) :: nodes
    type(isoblock_domain), intent(out) :: domain
    integer, intent(out), optional :: status
    call report(c_curvilinear_create(context%handle, nodes%handle, domain%handle), status)
  end subroutine

  subroutine isoblock_blocks_create(context, nodes, blocks, domain, layout, status)
    type(isoblock_context), intent(in) :: context
    type(isoblock_axis), intent(in) :: nodes(:)
    type(isoblock_block), intent(in) :: blocks(:)
    type(isoblock_domain), intent(out) :: domain
    type(isoblock_block_layout), intent(in), optional :: layout
    integer, intent(out), optional :: status
    type(packed_nodes), target :: store(size(nodes))
    type(c_axis) :: c_axes(size(nodes))
    call store_axes(nodes, store, c_axes)
    call report(c_blocks_create(context%handle, size(nodes, kind=c_int), c_axes, blocks, &
                                size(blocks, kind=c_int64_t), c_layout_of(layout), domain%handle), status)
  end subroutine

  subroutine isoblock_domain_mapped(domain, map, mapped, status)
    type(isoblock_domain), intent(in) :: domain
    integer, intent(in) :: map
    type(isoblock_domain), intent(out) :: mapped
    integer, intent(out), optional :: status
    call report(c_domain_mapped(domain%handle, int(map, c_int), mapped%handle), status)
  end subroutine

  impure elemental subroutine destroy_domain(domain)
    type(isoblock_domain), intent(inout) :: domain
    call c_domain_destroy(domain%handle)
    domain%handle = c_null_ptr
  end subroutine

end module
