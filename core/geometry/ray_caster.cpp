#include "core/geometry/ray_caster.h"

#include <tbb/task_arena.h>
#include NORMALSCOPE_EMBREE_HEADER

#include <algorithm>

namespace normalscope {
namespace {

RTCDevice getEmbreeDevice() {
    static auto* const device = rtcNewDevice(nullptr);
    return device;
}

#if RTC_VERSION_MAJOR >= 4
using QueryContext = RTCRayQueryContext;
constexpr RTCSceneFlags kFilterFlag = RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS;

void intersectScene(RTCScene scene, QueryContext& context, RTCFilterFunctionN filter, RTCRayHit& query) {
    rtcInitRayQueryContext(&context);
    RTCIntersectArguments arguments{};
    rtcInitIntersectArguments(&arguments);
    arguments.context = &context;
    arguments.filter = filter;
    if (filter != nullptr) arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
    rtcIntersect1(scene, &query, &arguments);
}
#else
using QueryContext = RTCIntersectContext;
constexpr RTCSceneFlags kFilterFlag = RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION;

void intersectScene(RTCScene scene, QueryContext& context, RTCFilterFunctionN filter, RTCRayHit& query) {
    rtcInitIntersectContext(&context);
    context.filter = filter;
    rtcIntersect1(scene, &context, &query);
}
#endif

struct FilterContext {
    QueryContext base;
    const RayCaster::Filter* filter;
};

void applyFilter(const RTCFilterFunctionNArguments* arguments) {
    const RayCaster::Filter& filter = *reinterpret_cast<const FilterContext*>(arguments->context)->filter;
    if (!filter(RTCHitN_primID(arguments->hit, arguments->N, 0))) arguments->valid[0] = 0;
}

}  // namespace

RayCaster::RayCaster(const Buffer<vec3>& positions, const Buffer<Index>& indices)
    : scene_(rtcNewScene(getEmbreeDevice()),
             [](void* scene) { rtcReleaseScene(static_cast<RTCScene>(scene)); }) {
    auto* scene = static_cast<RTCScene>(scene_.get());
    if (!indices.empty()) {
        RTCGeometry geometry = rtcNewGeometry(getEmbreeDevice(), RTC_GEOMETRY_TYPE_TRIANGLE);
        rtcAttachGeometry(scene, geometry);
        rtcReleaseGeometry(geometry);
        auto* vertexBuffer = static_cast<vec3*>(rtcSetNewGeometryBuffer(
            geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, sizeof(vec3), positions.size()));
        auto* indexBuffer = static_cast<Index*>(rtcSetNewGeometryBuffer(
            geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(Index), indices.size() / 3));
        if (vertexBuffer == nullptr || indexBuffer == nullptr) throw std::bad_alloc();
        std::ranges::copy(positions, vertexBuffer);
        std::ranges::copy(indices, indexBuffer);
        rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_LOW);
        rtcCommitGeometry(geometry);
    }
    // The ray count is bounded, so a better hierarchy is faster overall only for a small scene.
    constexpr std::size_t kMaxSahTriangleCount = 300'000;
    rtcSetSceneBuildQuality(
        scene, indices.size() > 3 * kMaxSahTriangleCount ? RTC_BUILD_QUALITY_LOW : RTC_BUILD_QUALITY_MEDIUM);
    rtcSetSceneFlags(scene, static_cast<RTCSceneFlags>(RTC_SCENE_FLAG_ROBUST | kFilterFlag));
    tbb::this_task_arena::isolate([&] { rtcCommitScene(scene); });
    if (rtcGetDeviceError(getEmbreeDevice()) != RTC_ERROR_NONE) throw std::bad_alloc();
}

std::optional<RayHit> RayCaster::castRay(const vec3& origin, const vec3& direction, const Filter& filter,
                                         float maxDistance) const {
    FilterContext context{{}, &filter};

    RTCRayHit query{};
    query.ray = {origin.x,    origin.y, origin.z,    0,   direction.x, direction.y,
                 direction.z, 0,        maxDistance, ~0U, 0,           0};
    query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
    intersectScene(static_cast<RTCScene>(scene_.get()), context.base, filter ? applyFilter : nullptr, query);
    if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
    return RayHit{query.hit.primID, query.ray.tfar,
                  glm::dot(vec3(query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z), direction) < 0};
}

Index RayCaster::findClosestTriangle(const vec3& position, float maxCost,
                                     const std::function<float(Index)>& computeCost) const {
    struct Search {
        const std::function<float(Index)>& computeCost;
        std::pair<float, Index> best;
    } search{computeCost, {maxCost, kInvalidIndex}};
    const auto visitTriangle = [](RTCPointQueryFunctionArguments* arguments) {
        auto& [getCost, best] = *static_cast<Search*>(arguments->userPtr);
        const std::pair candidate(getCost(arguments->primID), arguments->primID);
        if (!(candidate < best)) return false;
        best = candidate;
        // The margin keeps ties inside the query radius, whatever the order of traversal.
        arguments->query->radius = best.first * 1.00001F + 1e-7F;
        return true;
    };
    RTCPointQuery query{position.x, position.y, position.z, 0, maxCost};
    RTCPointQueryContext context{};
    rtcInitPointQueryContext(&context);
    rtcPointQuery(static_cast<RTCScene>(scene_.get()), &query, &context, visitTriangle, &search);
    return search.best.second;
}

}  // namespace normalscope
