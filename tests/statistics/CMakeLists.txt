# A measure's bins and its area on walls, from Python and from files.
if(TARGET isoblock_cli AND ISOBLOCK_HAS_HDF5)
  isoblock_add_pytest(statistics.cli FILES test_binned_files.py MODULES numpy h5py
                      ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli:${PROJECT_SOURCE_DIR}/tests/read)
endif()
if(TARGET isoblock_python)
  set(ISOBLOCK_PYTHON ${PROJECT_BINARY_DIR}/bin/python)
  isoblock_add_pytest(statistics.python FILES test_bins.py test_walls.py MODULES numpy)
  if(ISOBLOCK_HAS_MPI)
    isoblock_add_pytest(statistics.ranks FILES test_spread_bins.py MODULES mpi4py)
  endif()
endif()
