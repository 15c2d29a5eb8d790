# The functions that declare isoblock's libraries and programs.

include(GNUInstallDirs)

# For this folder and those below it. Forced inlining makes each kernel one huge function, which is slow to
# compile, above all under a sanitizer.
function(isoblock_stop_forced_inlining)
  if(NOT ISOBLOCK_HAS_DEVICE)
    add_compile_definitions(KOKKOS_IMPL_HOST_FORCEINLINE_FUNCTION=inline KOKKOS_IMPL_HOST_FORCEINLINE=)
  endif()
endfunction()

# The library isoblock_<name>, known to users as isoblock::<name>. The other arguments go to add_library.
function(isoblock_add_component name)
  add_library(isoblock_${name} ${ARGN})
  add_library(isoblock::${name} ALIAS isoblock_${name})
  set_target_properties(isoblock_${name} PROPERTIES EXPORT_NAME ${name})
endfunction()

# Turns on the project's warnings for one target's own sources.
function(isoblock_enable_warnings target)
  if(PROJECT_IS_TOP_LEVEL AND CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
                           $<$<BOOL:${ISOBLOCK_WARNINGS_AS_ERRORS}>:-Werror>)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
      target_compile_options(${target} PRIVATE -Wno-restrict) # it flags libstdc++'s own "text" + std::string
    endif()
  endif()
endfunction()

# The same for a target in Fortran.
function(isoblock_enable_fortran_warnings target)
  if(PROJECT_IS_TOP_LEVEL AND CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
    target_compile_options(${target} PRIVATE -std=f2018 -Wall -Wextra -Wpedantic -Wimplicit-interface
                           $<$<BOOL:${ISOBLOCK_WARNINGS_AS_ERRORS}>:-Werror>)
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # clang-tidy reads them all
endfunction()

# isoblock_add_c_program(<target> SOURCES ... [LIBRARIES ...])
# A client of the C interface, in C99 or in C++, which sees no Kokkos.
function(isoblock_add_c_program target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${target} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE isoblock::c m ${arg_LIBRARIES})
  set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 17)
  isoblock_enable_warnings(${target})
endfunction()

# The same for a client in Fortran. Each has its own module files, since some share a source.
function(isoblock_add_fortran_program target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${target} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE isoblock::fortran ${arg_LIBRARIES})
  set_target_properties(${target} PROPERTIES Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${target}_modules)
  isoblock_enable_fortran_warnings(${target})
endfunction()

# For a library whose sources include no Kokkos. It does not link that, which keeps its sources away from nvcc.
function(isoblock_compile_without_kokkos target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_compile_features(${target} PUBLIC cxx_std_17)
  isoblock_enable_warnings(${target})
endfunction()

# isoblock_add_program(<target> SOURCES ... [LIBRARIES ...])
# Every program links Kokkos, which is what makes Kokkos' launcher send its sources to nvcc.
function(isoblock_add_program target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${target} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE isoblock::core ${arg_LIBRARIES})
  isoblock_enable_warnings(${target})
endfunction()

# isoblock_add_example(<name> SOURCES ... [LIBRARIES ...] [TEST_ARGS ...] [RANKS ...] [NO_TEST])
# CTest runs it with TEST_ARGS, as example.<name>, and expects success.
function(isoblock_add_example name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NO_TEST" "" "SOURCES;LIBRARIES;TEST_ARGS;RANKS")
  isoblock_add_program(${name} SOURCES ${arg_SOURCES} LIBRARIES ${arg_LIBRARIES})
  if(ISOBLOCK_BUILD_TESTS AND NOT arg_NO_TEST)
    isoblock_add_run(example.${name} COMMAND $<TARGET_FILE:${name}> ${arg_TEST_ARGS} RANKS ${arg_RANKS})
  endif()
endfunction()

# isoblock_add_subdirectories([FIRST ...] [EXCEPT ...])
# Adds each subfolder that has a CMakeLists.txt. A parallel build starts them in about this order.
function(isoblock_add_subdirectories)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "FIRST;EXCEPT")
  file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
  list(TRANSFORM folders REPLACE "/CMakeLists.txt$" "")
  list(PREPEND folders ${arg_FIRST})
  list(REMOVE_DUPLICATES folders)
  foreach(folder IN LISTS folders)
    if(NOT folder IN_LIST arg_EXCEPT AND NOT folder IN_LIST ISOBLOCK_SKIP_FOLDERS)
      add_subdirectory(${folder})
    endif()
  endforeach()
endfunction()

# isoblock_compile_early(TARGET)
# For a program that takes a GPU compiler minutes, which would else still be at it when the rest is done. Ninja
# starts with the jobs that have the most steps after them, so this puts some idle steps after it.
function(isoblock_compile_early target)
  if(NOT ISOBLOCK_HAS_DEVICE)
    return()
  endif()
  set(last ${target})
  foreach(step RANGE 20)
    set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${target}.after${step})
    add_custom_command(OUTPUT ${stamp} COMMAND ${CMAKE_COMMAND} -E touch ${stamp} DEPENDS ${last} COMMENT "" VERBATIM)
    set(last ${stamp})
  endforeach()
  add_custom_target(${target}_early ALL DEPENDS ${last})
endfunction()
