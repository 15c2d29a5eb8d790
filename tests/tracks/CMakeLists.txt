# Bodies and their tracks, from plans, the command line and Python.
if(TARGET isoblock_cli AND ISOBLOCK_HAS_HDF5)
  isoblock_add_pytest(tracks.cli FILES test_command.py MODULES numpy h5py scipy
                      ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli:${PROJECT_SOURCE_DIR}/tests/read)
endif()
if(TARGET isoblock_python)
  set(ISOBLOCK_PYTHON ${PROJECT_BINARY_DIR}/bin/python)
  isoblock_add_pytest(tracks.python FILES test_tables.py test_events.py MODULES numpy scipy)
endif()
