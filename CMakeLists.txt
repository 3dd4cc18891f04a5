cmake_minimum_required(VERSION 4.4)
project(headwater VERSION 0.1.0 LANGUAGES CXX)

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU" OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Headwater needs GCC 16 or later. `./dev build` installs it and builds with it.")
endif()

option(HEADWATER_TESTS "Build the test programs" OFF)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-array-bounds -Werror)
add_compile_options(-fpch-preprocess)  # lets ccache work with the precompiled header
add_link_options(-Wl,--as-needed)

find_package(Threads REQUIRED)
find_package(Parquet REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET
  adbc-driver-manager
  fmt
  hiredis
  icu-i18n
  icu-uc
  libcrypto
  libcurl
  libpq
  libxml-2.0
  libxxhash
  libzip
  libzstd
  simdjson
  sqlite3)

# Everything but main(), so that tests can link it and add providers of their own.
file(GLOB_RECURSE SOURCES CONFIGURE_DEPENDS src/*.cpp)
list(FILTER SOURCES EXCLUDE REGEX "src/cli/main.cpp$")
add_library(headwater-core STATIC ${SOURCES})
target_include_directories(headwater-core PUBLIC src)
target_link_libraries(headwater-core PUBLIC Parquet::parquet_shared PkgConfig::LIBRARIES Threads::Threads)
target_precompile_headers(headwater-core PRIVATE
  <algorithm> <chrono> <filesystem> <functional> <map> <memory> <mutex> <optional> <ranges> <set> <span> <string>
  <thread> <variant> <vector> <fmt/format.h> <fmt/ranges.h> <nlohmann/json.hpp>)
set_source_files_properties(src/base/version.cpp PROPERTIES
  COMPILE_DEFINITIONS HEADWATER_VERSION="${PROJECT_VERSION}" SKIP_PRECOMPILE_HEADERS ON)

add_executable(headwater src/cli/main.cpp)
target_link_libraries(headwater PRIVATE headwater-core)

include(cmake/console.cmake)
include(cmake/install.cmake)

if(HEADWATER_TESTS)
  add_executable(read-files bench/read_files.cpp)
  target_link_libraries(read-files PRIVATE headwater-core)
  add_subdirectory(tests)
endif()
