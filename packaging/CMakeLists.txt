include(CMakePackageConfigHelpers)

install(TARGETS normalscope)
install(TARGETS normalscope-assimp DESTINATION ${helper_directory})
install(FILES normalscope.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
install(FILES normalscope-mime.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/mime/packages RENAME normalscope.xml)
install(FILES org.normalscope.Normalscope.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
install(FILES ../resources/icons/normalscope.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME normalscope)
install(FILES ../README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/normalscope)
install(DIRECTORY ../docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/normalscope)

function(install_gzipped source name destination)
    set(packed ${CMAKE_CURRENT_BINARY_DIR}/${name}.gz)
    add_custom_command(OUTPUT ${packed} DEPENDS ${source} COMMAND gzip -9nc ${source} > ${packed})
    add_custom_target(gzip_${name} ALL DEPENDS ${packed})
    install(FILES ${packed} DESTINATION ${destination})
endfunction()
install_gzipped(${CMAKE_CURRENT_SOURCE_DIR}/normalscope.1 normalscope.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_gzipped(${PROJECT_SOURCE_DIR}/CHANGELOG.md changelog ${CMAKE_INSTALL_DATADIR}/doc/normalscope)

# The core library, for other CMake projects.
set(cmake_directory ${CMAKE_INSTALL_LIBDIR}/cmake/Normalscope)
install(TARGETS normalscope_core EXPORT NormalscopeTargets
    FILE_SET HEADERS DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/normalscope)
target_compile_definitions(normalscope_core INTERFACE
    $<INSTALL_INTERFACE:NORMALSCOPE_INSTALLED_HELPER="$<INSTALL_PREFIX>/${helper_directory}/normalscope-assimp">)
install(EXPORT NormalscopeTargets NAMESPACE Normalscope:: DESTINATION ${cmake_directory})

write_basic_package_version_file(NormalscopeConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES NormalscopeConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/NormalscopeConfigVersion.cmake DESTINATION ${cmake_directory})

set(CPACK_PACKAGE_NAME normalscope)
set(CPACK_PACKAGE_CONTACT "Normalscope maintainers <maintainers@normalscope.invalid>" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "Normalscope shows why a 3D model shades wrong. It draws normals as arrows,
names faults such as flipped faces, recomputes or repairs the normals, and
exports the model with nothing else changed. It has a window and a command
line.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# These are loaded at run time, so the scan of linked libraries misses them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, libgl1, libegl1, libegl-mesa0 | libegl-vendor, libgl1-mesa-dri")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "qt6-image-formats-plugins, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "qt6-base-dev, libdeflate-dev, libdraco-dev, libembree-dev, libglm-dev, libmeshoptimizer-dev, libpugixml-dev, \
libqhull-dev, libsimdjson-dev, libspng-dev, libstb-dev, libtbb-dev, libturbojpeg0-dev, libzip-dev")
include(CPack)
