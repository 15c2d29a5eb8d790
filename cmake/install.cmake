# Install rules, the package that find_package(isoblock) reads, and the CPack archive.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/isoblock)

install(DIRECTORY include/isoblock TYPE INCLUDE)
install(DIRECTORY docs/ TYPE DOC)

# One export file a component, so that a user of the core needs none of the others' dependencies.
foreach(component core write read io mpi surface runtime plan c fortran)
  if(TARGET isoblock_${component})
    install(TARGETS isoblock_${component} EXPORT isoblock-${component}
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT isoblock-${component} NAMESPACE isoblock:: FILE isoblock-${component}.cmake
            DESTINATION ${package_dir})
  endif()
endforeach()

configure_file(cmake/isoblockConfig.cmake.in isoblockConfig.cmake @ONLY)
write_basic_package_version_file(isoblockConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/isoblockConfig.cmake ${PROJECT_BINARY_DIR}/isoblockConfigVersion.cmake
              cmake/kokkos_version.cmake
        DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git/" "/\\.deps/" "^${PROJECT_SOURCE_DIR}/build[^/]*/")
  include(CPack)
endif()
