find_package(cereal REQUIRED)
find_package(dragonbox REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nanoflann REQUIRED)
find_package(pugixml REQUIRED)
find_package(simdjson REQUIRED)
find_library(DEFLATE_LIBRARY deflate REQUIRED)
find_library(DRACO_LIBRARY draco REQUIRED)
find_library(EMBREE_LIBRARY NAMES embree4 embree3 REQUIRED)
find_library(QHULL_LIBRARY qhull_r REQUIRED)
find_library(SPNG_LIBRARY spng REQUIRED)
find_library(STB_LIBRARY stb REQUIRED)
find_library(TURBOJPEG_LIBRARY turbojpeg REQUIRED)
find_library(ZIP_LIBRARY zip REQUIRED)

# Debian 12 has Embree 3, and Debian 13 has Embree 4.
string(REGEX MATCH "embree[0-9]+" embree_name ${EMBREE_LIBRARY})

add_library(normalscope_core STATIC)
add_directory_sources(normalscope_core)
add_library(Normalscope::core ALIAS normalscope_core)
set_target_properties(normalscope_core PROPERTIES EXPORT_NAME core)
target_compile_features(normalscope_core PUBLIC cxx_std_23)
file(RELATIVE_PATH relative_helper ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/normalscope/normalscope-assimp)
target_compile_definitions(normalscope_core
        PRIVATE NORMALSCOPE_EMBREE_HEADER="${embree_name}/rtcore.h" NORMALSCOPE_VERSION="${PROJECT_VERSION}" NORMALSCOPE_RELATIVE_HELPER="${relative_helper}")
# The installed interface. Every other header is internal.
target_sources(normalscope_core PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR} FILES
    io/export.h io/model.h normals/recompute.h diagnose/check.h repair/repair.h
    # The types in their signatures.
    base/buffer.h base/error.h base/files.h base/math.h base/names.h base/shared_vector.h base/task.h
    scene/clip.h scene/inventory.h scene/material.h scene/mesh.h scene/pose.h scene/scene.h
    normals/normal_settings.h diagnose/finding.h formats/assimp/helper_path.h
    formats/common/export_plan.h formats/common/format_descriptor.h formats/common/shared_sidecars.h
    formats/common/source_model.h)

target_link_libraries(normalscope_core
    PUBLIC glm::glm
    PRIVATE Qt6::Core TBB::tbb meshoptimizer::meshoptimizer ${DRACO_LIBRARY} ${EMBREE_LIBRARY} ${QHULL_LIBRARY}
            ${SPNG_LIBRARY} ${STB_LIBRARY} ${TURBOJPEG_LIBRARY} pugixml::pugixml simdjson::simdjson ${DEFLATE_LIBRARY} ${ZIP_LIBRARY}
            $<BUILD_INTERFACE:cereal::cereal> $<BUILD_INTERFACE:dragonbox::dragonbox>
            $<BUILD_INTERFACE:nanoflann::nanoflann> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
