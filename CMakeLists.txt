cmake_minimum_required(VERSION 3.19)
project(icub-objects LANGUAGES NONE)

# Nothing is compiled, so YARP's own CMake package, which needs a C++ compiler, is not loaded.
find_package(Python 3.13 REQUIRED COMPONENTS Interpreter)
find_program(YARP_EXECUTABLE yarp REQUIRED)
get_filename_component(yarp_prefix "${YARP_EXECUTABLE}/../.." ABSOLUTE)
if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
  set(CMAKE_INSTALL_PREFIX "${yarp_prefix}" CACHE PATH "Where to install" FORCE)
endif()

# The wheel holds the package, the executables and share/icub-objects, so both routes install the
# same files.
set(wheels "${CMAKE_BINARY_DIR}/wheels")
add_custom_target(wheel ALL
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${wheels}"
  COMMAND "${Python_EXECUTABLE}" -m hatchling build --target wheel --directory "${wheels}"
  WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}"
  VERBATIM)

configure_file(cmake/install.cmake.in install.cmake @ONLY)
install(SCRIPT "${CMAKE_BINARY_DIR}/install.cmake")

enable_testing()
add_test(NAME pytest COMMAND "${Python_EXECUTABLE}" -m pytest WORKING_DIRECTORY "${CMAKE_SOURCE_DIR}")
set_tests_properties(pytest PROPERTIES TIMEOUT 1200)
