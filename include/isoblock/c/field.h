#ifndef ISOBLOCK_C_FIELD_H
#define ISOBLOCK_C_FIELD_H

#include <isoblock/c/context.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The type of a number.
typedef int isoblock_number;
enum {
  ISOBLOCK_INT8 = 0,
  ISOBLOCK_UINT8 = 1,
  ISOBLOCK_INT16 = 2,
  ISOBLOCK_UINT16 = 3,
  ISOBLOCK_INT32 = 4,
  ISOBLOCK_UINT32 = 5,
  ISOBLOCK_INT64 = 6,
  ISOBLOCK_UINT64 = 7,
  ISOBLOCK_FLOAT32 = 8,
  ISOBLOCK_FLOAT64 = 9
};

/// An array that the caller owns. Entries are in the order x, y, z, and may be 0 beyond the dimension.
typedef struct isoblock_samples {
  void const* data;  ///< The sample with the least indices.
  int64_t extents[3];
  int64_t strides[3];  ///< In elements. They may be negative or zero.
  int64_t lower[3];    ///< For a block: the index in the domain of `data[0]`, ghosts and padding included.
} isoblock_samples;

/// A value at each sample of a domain: stored, or from `isoblock_formula_field`.
typedef struct isoblock_field isoblock_field;

/// A field with a name. Both are needed only during the call that is given them.
typedef struct isoblock_named_field {
  char const* name;
  isoblock_field const* field;
} isoblock_named_field;

/// Describes stored samples, and reads none. Each call that is given the field reads them in place, except
/// that a GPU gets a copy of host memory. That call also checks them against its domain.
/// \param type Of each sample. It is the same on all ranks.
/// \param memory Where the samples are.
/// \param arrays One for a grid, or one for each of this rank's blocks, in their order.
/// \param array_count If 0, `arrays` may be null.
/// \param[out] field The new handle.
isoblock_status isoblock_field_create(isoblock_number type, isoblock_space memory,
                                      isoblock_samples const* arrays, int64_t array_count,
                                      isoblock_field** field);

/// Says that a stored field's values lie on the faces of its samples' cells. Along such an axis each array
/// has one value more, and sample i is the mean of the values i and i + 1. Formula fields that were made from
/// it before stay as they are.
/// \param field From `isoblock_field_create`.
/// \param along Some of the letters x, y and z, or none.
/// \retval ISOBLOCK_INVALID_ARGUMENT The field is a formula, or `along` has another letter.
isoblock_status isoblock_field_stagger(isoblock_field* field, char const* along);

/// Lets go of a field, and leaves its samples alone.
/// \param field May be null.
void isoblock_field_destroy(isoblock_field* field);

#ifdef __cplusplus
}
#endif

#endif
