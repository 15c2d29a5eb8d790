# The writers and the readers are libraries of their own, so that a user of one does not compile the other.
foreach(part write read)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${part}/*.cpp)
  isoblock_add_component(${part} STATIC ${sources})
  isoblock_compile_without_kokkos(isoblock_${part})
  # Position-independent, so that it can go into a user's shared library.
  set_target_properties(isoblock_${part} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # A parent that only uses the core does not pay for it.
  if(NOT ISOBLOCK_INSTALL)
    set_target_properties(isoblock_${part} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()

  if(ISOBLOCK_HAS_HDF5)
    target_link_libraries(isoblock_${part} PRIVATE hdf5::hdf5_hl HDF5::HDF5)
    target_compile_definitions(isoblock_${part} PUBLIC ISOBLOCK_HAS_HDF5=1)
    if(HDF5_IS_PARALLEL)
      target_link_libraries(isoblock_${part} PRIVATE MPI::MPI_CXX)
    endif()
  endif()
endforeach()

# Two of the writers' headers include Kokkos. None of the readers' does.
target_link_libraries(isoblock_write INTERFACE isoblock::core PRIVATE ZLIB::ZLIB ${CMAKE_THREAD_LIBS_INIT})

if(ISOBLOCK_HAS_NETCDF)
  target_link_libraries(isoblock_read PRIVATE netCDF::netcdf)
  target_compile_definitions(isoblock_read PUBLIC ISOBLOCK_HAS_NETCDF=1)
endif()
if(ISOBLOCK_HAS_PNG)
  target_link_libraries(isoblock_write PRIVATE PNG::PNG)
  target_compile_definitions(isoblock_write PUBLIC ISOBLOCK_HAS_PNG=1)
endif()
if(ISOBLOCK_HAS_MESHOPT)
  target_link_libraries(isoblock_write PRIVATE meshoptimizer::meshoptimizer)
  target_compile_definitions(isoblock_write PUBLIC ISOBLOCK_HAS_MESHOPT=1)
endif()
if(ISOBLOCK_HAS_GLTF)
  target_link_libraries(isoblock_write PRIVATE ${isoblock_gltf_target})
  target_compile_definitions(isoblock_write PUBLIC ISOBLOCK_HAS_GLTF=1)
endif()

isoblock_add_component(io INTERFACE)
target_link_libraries(isoblock_io INTERFACE isoblock::write isoblock::read)
