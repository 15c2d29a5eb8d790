cmake_minimum_required(VERSION 3.22)
project(droplets LANGUAGES CXX)

find_package(Kokkos REQUIRED)
set(ISOBLOCK_BUILD_PLAN ON)
add_subdirectory(isoblock)

add_executable(droplets main.cpp)
target_link_libraries(droplets PRIVATE isoblock::core isoblock::plan)
