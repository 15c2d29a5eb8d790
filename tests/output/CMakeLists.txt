# Files in flight, compression, simplifying, GLB and films, through Python.
if(NOT TARGET isoblock_python)
  return()
endif()

set(ISOBLOCK_PYTHON ${PROJECT_BINARY_DIR}/bin/python)
set(helpers ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/python)
isoblock_add_pytest(output.plans FILES test_in_flight.py test_films.py test_regrids.py test_simplify.py
                    MODULES PIL scipy ${helpers})
isoblock_add_pytest(output.readers FILES test_small_files.py test_glb.py MODULES pyvista trimesh ${helpers})
if(ISOBLOCK_HAS_DEVICE)
  isoblock_add_pytest(output.device FILES test_device.py MODULES cupy PIL ${helpers})
endif()
if(ISOBLOCK_HAS_MPI)
  isoblock_add_pytest(output.ranks FILES test_spread_output.py MODULES mpi4py PIL ${helpers})
endif()
