if(NOT TARGET isoblock_python)
  return()
endif()

set(ISOBLOCK_PYTHON ${PROJECT_BINARY_DIR}/bin/python)
isoblock_add_pytest(python.calls MODULES numpy
                    FILES test_arrays.py test_batches.py test_blocks.py test_formulas.py test_grids.py test_meshes.py
                          test_mistakes.py test_other_ways.py test_processes.py)
isoblock_add_pytest(python.plans FILES test_analysis.py MODULES pandas)
isoblock_add_pytest(python.libraries FILES test_libraries.py MODULES numpy)
isoblock_add_pytest(python.datasets FILES test_datasets.py test_foreign_formats.py test_open.py test_real_files.py
                    MODULES astropy h5py netCDF4 pyvista trimesh xarray yt zarr)
isoblock_add_pytest(python.package FILES test_package.py MODULES scikit_build_core
                    ENVIRONMENT CMAKE_COMMAND=${CMAKE_COMMAND})
if(ISOBLOCK_HAS_MPI)
  isoblock_add_pytest(python.ranks FILES test_ranks.py MODULES mpi4py)
endif()
