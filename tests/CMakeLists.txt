find_package(GTest REQUIRED)

# Tests wait on the compiler, not on their own code.
add_compile_options(-O0)

file(GLOB_RECURSE UNIT_TESTS CONFIGURE_DEPENDS *_test.cpp)
add_executable(headwater-tests ${UNIT_TESTS})
target_include_directories(headwater-tests PRIVATE .)
target_link_libraries(headwater-tests PRIVATE headwater-core GTest::gmock_main)
target_precompile_headers(headwater-tests PRIVATE
  <chrono> <filesystem> <ranges> <fmt/format.h> <gmock/gmock.h> <nlohmann/json.hpp>)

# The program with the provider of docs/adding-a-provider.md.
add_executable(headwater-fx docs/fx.cpp)
target_link_libraries(headwater-fx PRIVATE headwater-core)

# The program with one more provider, whose jobs have the shapes that FINRA's lacks.
add_executable(headwater-toy support/toy_provider.cpp)
target_link_libraries(headwater-toy PRIVATE headwater-core)

# Polls as `serve` would, on a clock that jumps.
add_executable(headwater-time-lapse support/time_lapse.cpp)
target_link_libraries(headwater-time-lapse PRIVATE headwater-core)

# Preloaded into the program to crash it, fail its writes, cut its power or move its clock.
add_library(machine-faults MODULE support/machine_faults.cpp)
target_compile_options(machine-faults PRIVATE -fno-sanitize=all)
target_link_options(machine-faults PRIVATE -fno-sanitize=all)
set_target_properties(machine-faults PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
