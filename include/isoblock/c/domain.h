#ifndef ISOBLOCK_C_DOMAIN_H
#define ISOBLOCK_C_DOMAIN_H

#include <isoblock/c/field.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Which samples exist, who owns them, and where they are.
typedef struct isoblock_domain isoblock_domain;

/// The nodes of a grid along one axis.
typedef struct isoblock_axis {
  int64_t count;
  double origin;
  double spacing;       ///< A negative one mirrors the axis.
  double const* nodes;  ///< If not null, `count` positions in host memory, in place of origin and spacing.
} isoblock_axis;

/// A box of cells. Indices count from 0 at the domain's lower corner, in cells of the block's own level.
typedef struct isoblock_block {
  int64_t lower[3];
  int64_t cells[3];
  int level;
} isoblock_block;

/// A block of n cells holds n samples along an axis, at the centres, or n + 1, at the nodes.
typedef int isoblock_centring;
enum { ISOBLOCK_CENTRING_CELL = 0, ISOBLOCK_CENTRING_NODE = 1 };

/// What happens at the two ends of an axis.
typedef int isoblock_boundary;
enum {
  ISOBLOCK_BOUNDARY_OPEN = 0,     ///< The surface ends at the last samples.
  ISOBLOCK_BOUNDARY_TO_WALL = 1,  ///< It goes straight on to the wall.
  ISOBLOCK_BOUNDARY_CLOSED = 2,   ///< The same, and the inside part of the wall closes it.
  ISOBLOCK_BOUNDARY_PERIODIC = 3
};

/// Each refinement level is contoured by itself, or all give one surface.
typedef int isoblock_seams;
enum { ISOBLOCK_SEAMS_OPEN = 0, ISOBLOCK_SEAMS_STITCHED = 1 };

/// How all the blocks of a domain hold their samples.
typedef struct isoblock_block_layout {
  size_t size;
  isoblock_centring centring;  ///< Default: at the cells.
  int valid_ghosts;  ///< Layers round each block that hold current values. Default: 0, which is always right.
  isoblock_boundary boundaries[3];  ///< Default: to the wall.
  int refinement_ratio;             ///< Default: 2.
  isoblock_seams seams;             ///< Default: stitched. Node-centred levels must ask for open.
  int reserved;                     ///< Is 0.
} isoblock_block_layout;

/// \return The default of each member.
static inline isoblock_block_layout isoblock_default_block_layout(void) {
  isoblock_block_layout const defaults = {
      sizeof defaults,
      ISOBLOCK_CENTRING_CELL,
      0,
      {ISOBLOCK_BOUNDARY_TO_WALL, ISOBLOCK_BOUNDARY_TO_WALL, ISOBLOCK_BOUNDARY_TO_WALL},
      2,
      ISOBLOCK_SEAMS_STITCHED,
      0};
  return defaults;
}

/// Coordinates that are (r, phi, z), or (r, theta, phi).
typedef int isoblock_map;
enum { ISOBLOCK_MAP_NONE = 0, ISOBLOCK_MAP_CYLINDRICAL = 1, ISOBLOCK_MAP_SPHERICAL = 2 };

/// Makes a uniform or rectilinear grid, with a sample at each node. It is this rank's alone.
/// \param context Where calls on the domain run.
/// \param dimension 1, 2 or 3.
/// \param axes One for each dimension.
/// \param[out] domain The new handle.
/// \retval ISOBLOCK_INVALID_ARGUMENT An axis has no node or too many, a spacing is 0 or not finite, or listed
///   nodes neither rise nor fall.
isoblock_status isoblock_grid_create(isoblock_context const* context, int dimension,
                                     isoblock_axis const* axes, isoblock_domain** domain);

/// Makes a grid whose nodes are stored arrays. It is this rank's alone.
/// \param context Where calls on the domain run.
/// \param nodes An array for each of two or three coordinates. The domain copies their values.
/// \param[out] domain The new handle.
/// \retval ISOBLOCK_INVALID_ARGUMENT The arrays differ in extents, are not finite, or enclose no volume.
isoblock_status isoblock_curvilinear_create(isoblock_context const* context, isoblock_field const* nodes,
                                            isoblock_domain** domain);

/// Makes a domain of blocks. If the context has a communicator, they are this rank's part of the domain. Then
/// this call, and those that take the domain, are collective: a failure on one rank is reported on all.
/// \param context Where calls on the domain run.
/// \param dimension 1, 2 or 3.
/// \param nodes For each dimension, the cell corners of the whole domain on level 0.
/// \param blocks In any order.
/// \param block_count If 0, `blocks` may be null.
/// \param layout Null for the defaults.
/// \param[out] domain The new handle.
/// \retval ISOBLOCK_INVALID_ARGUMENT As for a grid; or blocks overlap on one level, reach outside the domain,
///   or cannot be stitched; or listed nodes have ghosts; or ranks differ in `nodes` or `layout`.
isoblock_status isoblock_blocks_create(isoblock_context const* context, int dimension,
                                       isoblock_axis const* nodes, isoblock_block const* blocks,
                                       int64_t block_count, isoblock_block_layout const* layout,
                                       isoblock_domain** domain);

/// Makes a domain with each point sent through a map.
/// \param domain A grid or blocks, which stay as they are.
/// \param map What the domain's coordinates mean.
/// \param[out] mapped The new handle.
/// \retval ISOBLOCK_INVALID_ARGUMENT The map does not suit the domain's dimension or coordinates.
isoblock_status isoblock_domain_mapped(isoblock_domain const* domain, isoblock_map map,
                                       isoblock_domain** mapped);

/// Lets go of a domain. Its meshes stay usable.
/// \param domain May be null.
void isoblock_domain_destroy(isoblock_domain* domain);

#ifdef __cplusplus
}
#endif

#endif
