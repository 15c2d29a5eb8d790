find_package(Threads REQUIRED)
isoblock_add_test(core_tests
  SOURCES stored.cpp sample_types.cpp fields.cpp blocks.cpp block_plans.cpp guest.cpp cases.cpp random_calls.cpp
          measures.cpp ../released/results.cpp
  LIBRARIES Threads::Threads)
target_compile_definitions(core_tests PRIVATE RELEASED_FILES="${PROJECT_SOURCE_DIR}/tests/released/files")
