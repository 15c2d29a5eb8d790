#ifndef ISOBLOCK_C_EXTRACT_H
#define ISOBLOCK_C_EXTRACT_H

#include <isoblock/c/domain.h>
#include <isoblock/c/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Which samples are inside: `f <= level`, or `f >= level`.
typedef int isoblock_inside;
enum { ISOBLOCK_INSIDE_BELOW = 0, ISOBLOCK_INSIDE_ABOVE = 1 };

/// For `isoblock_options::real`: float, or double where float cannot resolve a cell so far from 0.
enum { ISOBLOCK_FLOAT_AS_NEEDED = 10 };

/// What one extraction computes besides vertices and simplices.
typedef struct isoblock_options {
  size_t size;
  isoblock_inside inside;  ///< Default: below.
  /// Of vertices and normals: `ISOBLOCK_FLOAT32`, `ISOBLOCK_FLOAT64`, or by default
  /// `ISOBLOCK_FLOAT_AS_NEEDED`.
  isoblock_number real;
  int normals;        ///< If not 0, the mesh gets normals. Default: 0, as for the next two.
  int edges;          ///< It gets edge ids and weights, which join it across ranks and periodic axes.
  int cells;          ///< It gets cell ids.
  int carried_count;  ///< Default: 0.
  isoblock_named_field const* carried;  ///< Other fields of the domain, which the mesh gets as attributes.
  /// If not 0, `ISOBLOCK_FLOAT32` is taken even where it cannot resolve a cell. Default: 0, which refuses it.
  int allows_coarse_float;
  int reserved;  ///< Is 0.
} isoblock_options;

/// \return The default of each option.
static inline isoblock_options isoblock_default_options(void) {
  isoblock_options const defaults = {
      // NOLINTNEXTLINE(modernize-use-nullptr): this is C
      sizeof defaults, ISOBLOCK_INSIDE_BELOW, ISOBLOCK_FLOAT_AS_NEEDED, 0, 0, 0, 0, 0, 0, 0};
  return defaults;
}

/// In two dimensions, `area` is a length and `volume` an area.
typedef struct isoblock_measures {
  double area;
  double volume;     ///< Of the inside region.
  double moment[3];  ///< Its centroid times its volume.
} isoblock_measures;

/// Buffers that serve many calls, on one thread at a time. It never overwrites a mesh that is still held.
typedef struct isoblock_extractor isoblock_extractor;

/// Makes an extractor, which takes its memory when it is first used.
/// \param[out] extractor The new handle.
isoblock_status isoblock_extractor_create(isoblock_extractor** extractor);

/// Lets go of an extractor. Its meshes stay usable.
/// \param extractor May be null.
void isoblock_extractor_destroy(isoblock_extractor* extractor);

/// Extracts level sets as one mesh. No surface gives an empty mesh.
/// \param extractor Null to use buffers for this call only.
/// \param domain If it is spread over ranks, the call is collective.
/// \param field Its values on `domain`.
/// \param levels Finite values of the field, in host memory.
/// \param level_count How many there are.
/// \param options Null for the defaults.
/// \param[out] mesh The new handle.
/// \retval ISOBLOCK_INVALID_ARGUMENT A field does not fit the domain, has no data, or is on the device while
///   the call is not; a level is not finite; the name of a carried field is empty or used twice; or float was
///   asked for, and cannot resolve a cell.
/// \retval ISOBLOCK_CAPACITY There are too many vertices for 32-bit indices.
isoblock_status isoblock_extract(isoblock_extractor* extractor, isoblock_domain const* domain,
                                 isoblock_field const* field, double const* levels, int level_count,
                                 isoblock_options const* options, isoblock_mesh** mesh);

/// Gives the numbers of the mesh that `isoblock_extract` would give, and stores no mesh.
/// \param extractor Null to use buffers for this call only.
/// \param domain If it is spread over ranks, the call is collective, and each gets the numbers of the whole.
/// \param field Its values on `domain`.
/// \param level A finite value of the field.
/// \param inside Which side the volume is of.
/// \param[out] measures The numbers.
/// \retval ISOBLOCK_INVALID_ARGUMENT As for `isoblock_extract`.
isoblock_status isoblock_measure(isoblock_extractor* extractor, isoblock_domain const* domain,
                                 isoblock_field const* field, double level, isoblock_inside inside,
                                 isoblock_measures* measures);

#ifdef __cplusplus
}
#endif

#endif
