# Builds and runs a user's project outside the checkout, once for each way of depending on isoblock.
set(ways subdirectory fetch)
if(ISOBLOCK_INSTALL)
  list(APPEND ways install archive readers)
  if(TARGET isoblock::plan)
    list(APPEND ways plan)
  endif()
endif()

foreach(way IN LISTS ways)
  isoblock_add_run(consumer.${way}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consume.sh ${way} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}
            -DKokkos_DIR=${Kokkos_DIR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
            "-DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}"
    ENVIRONMENT CMAKE=${CMAKE_COMMAND} CPACK=${CMAKE_CPACK_COMMAND} "CMAKE_GENERATOR=${CMAKE_GENERATOR}")
  set_tests_properties(consumer.${way} PROPERTIES LABELS consumer)
endforeach()

isoblock_add_run(consumer.old_kokkos
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/old_kokkos.sh ${PROJECT_SOURCE_DIR} ${CMAKE_CXX_COMPILER}
          $<$<BOOL:${ISOBLOCK_INSTALL}>:${PROJECT_BINARY_DIR}>
  ENVIRONMENT CMAKE=${CMAKE_COMMAND})
if(NOT ISOBLOCK_HAS_DEVICE AND ISOBLOCK_HAS_C) # the mock needs a plain compiler and an ELF linker
  isoblock_add_run(consumer.static_kokkos
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/static_kokkos.sh ${PROJECT_SOURCE_DIR} ${CMAKE_CXX_COMPILER}
    ENVIRONMENT CMAKE=${CMAKE_COMMAND})
endif()
isoblock_add_run(consumer.apt_settings COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/apt_settings.sh ${PROJECT_SOURCE_DIR})

# The in situ example in C or in Fortran. `mpi` names the MPI component whose flags serve that language.
function(add_consumer_without_kokkos language mpi)
  string(TOLOWER ${language} name)
  list(TRANSFORM MPI_${mpi}_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE mpi_flags)
  list(APPEND mpi_flags ${MPI_${mpi}_LIBRARIES})
  list(JOIN mpi_flags " " mpi_flags)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_${language}_FLAGS}")
  isoblock_add_run(consumer.${name}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/without_kokkos.sh ${name} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}
            $<TARGET_FILE:expected_droplets> ${CMAKE_${language}_COMPILER} ${flags}
    ENVIRONMENT CMAKE=${CMAKE_COMMAND} "CMAKE_GENERATOR=${CMAKE_GENERATOR}" MPIEXEC=${MPIEXEC_EXECUTABLE}
                "MPI_FLAGS=${mpi_flags}" HAS_PNG=$<BOOL:${ISOBLOCK_HAS_PNG}> OMP_NUM_THREADS=1 LSAN_OPTIONS=detect_leaks=0)
  set_tests_properties(consumer.${name} PROPERTIES LABELS "consumer;mpi")
endfunction()

if(ISOBLOCK_INSTALL AND ISOBLOCK_HAS_MPI AND TARGET isoblock::c)
  add_executable(expected_droplets droplets.cpp)
  target_link_libraries(expected_droplets PRIVATE isoblock::runtime)
  isoblock_enable_warnings(expected_droplets)
  set_target_properties(expected_droplets PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/tests)
  add_consumer_without_kokkos(C CXX)
  if(TARGET isoblock::fortran AND TARGET MPI::MPI_Fortran AND MPI_Fortran_HAVE_F08_MODULE)
    add_consumer_without_kokkos(Fortran Fortran)
  endif()
endif()
