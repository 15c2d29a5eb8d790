if(Kokkos_ENABLE_CUDA) # nvcc stops at the first of them
  return()
endif()

add_library(type_mistakes OBJECT EXCLUDE_FROM_ALL mistakes.cpp)
target_link_libraries(type_mistakes PRIVATE isoblock::core)
set_target_properties(type_mistakes PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
add_test(NAME type_mistakes
         COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/expect_sentences.cmake)
