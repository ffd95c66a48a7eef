#include "core/formats/fbx/fbx_deformers.h"

#include "core/base/csr_array.h"
#include "core/base/limits.h"
#include "core/base/parallel.h"
#include "core/formats/fbx/fbx_arrays.h"
#include "core/geometry/vertex_split.h"

#include <glm/gtc/type_ptr.hpp>

namespace normalscope {
namespace {

/// Returns the per-vertex deltas of `shape` in its array `name`, or nothing if they are all zero.
Buffer<vec3> readShapeDeltas(const FbxGraph& graph, const FbxShape& source, const char* name,
                             const Buffer<std::int32_t>& vertices, std::size_t vertexCount) {
    const FbxRecord& shape = *source.record;
    const Buffer<vec3> deltas = readFbxVectors<vec3>(shape[name]);
    if (std::ranges::all_of(deltas, [](const vec3& delta) { return delta == vec3(0); })) return {};
    if (deltas.size() != vertices.size())
        shape[name].throwError("{} offsets do not match {} indices", deltas.size(), vertices.size());
    graph.checkExpansionLimit(shape, vertexCount * sizeof(vec3));
    Array<vec3> vertexDeltas(vertexCount, vec3(0));
    const bool isScaled = source.vertexPercentages.size() == deltas.size();
    for (const auto [i, vertex] : std::views::enumerate(vertices)) {
        // Deleting vertices after sculpting leaves such indices behind.
        if (static_cast<Index>(vertex) < vertexCount)
            vertexDeltas[vertex] =
                deltas[i] * (isScaled ? static_cast<float>(source.vertexPercentages[i] / 100) : 1);
    }
    return vertexDeltas;
}

void readShapes(const FbxGraph& graph, std::span<const FbxShape> shapes, Mesh& mesh) {
    forEachJob(shapes.size(), [&](std::size_t i) {
        const auto vertices = readFbxArray<std::int32_t>((*shapes[i].record)["Indexes"]);
        MorphTarget& target = mesh.morphTargets[i];
        target.positions = readShapeDeltas(graph, shapes[i], "Vertices", vertices, mesh.getVertexCount());
        if (!mesh.normals.empty())
            target.normals = readShapeDeltas(graph, shapes[i], "Normals", vertices, mesh.getVertexCount());
    });
    if (std::ranges::all_of(mesh.morphTargets, &Buffer<vec3>::empty, &MorphTarget::normals)) return;

    // Normal deltas are stored per vertex, so each normal must belong to one vertex.
    const VertexSplit split = splitVertices(mesh, {mesh.normals});
    const IndexedAttribute<vec3> normals = mesh.normals;
    mesh.normals = {split.toPerVertex(normals), split.cornerVertices};
    if (std::ranges::contains(normals.indices, kInvalidIndex))
        mesh.normals.indices = generateArray(normals.indices.size(), [&](Index c) {
            return normals.hasValue(c) ? split.cornerVertices[c] : kInvalidIndex;
        });
    for (const auto [target, shape] : std::views::zip(mesh.morphTargets, shapes)) {
        if (!target.normals.empty()) graph.checkExpansionLimit(*shape.record, split.size() * sizeof(vec3));
        target.normals = split.appendDuplicates(target.normals);
    }
}

void findShapes(const FbxGraph& graph, const FbxObject& geometry, FbxDeformers& deformers, Mesh& mesh) {
    const auto addShape = [&](const FbxRecord& shape, std::string name) {
        graph.checkExpansionLimit(shape, sizeof(MorphTarget) + name.size());
        deformers.shapes.push_back({&shape});
        mesh.morphTargets.emplace_back().name = std::move(name);
    };
    // Up to version 7.1, shapes are part of the geometry.
    for (const FbxRecord& shape : *geometry.record) {
        if (shape.name != "Shape") continue;
        deformers.channels.push_back(
            {&geometry, shape.label, geometry.properties.getNumber(shape.label, 0), {100}});
        addShape(shape, decodeFbxString(graph.document, shape.label));
    }
    for (const FbxObject* blendShape : geometry.findSources("Deformer", "BlendShape")) {
        for (const FbxObject* channel : blendShape->findSources("Deformer", "BlendShapeChannel")) {
            const std::vector<const FbxObject*> shapes = channel->findSources("Geometry", "Shape");
            const auto fullWeights = readFbxArray<double>((*channel->record)["FullWeights"]);
            const bool isPerShape = fullWeights.size() == shapes.size();
            deformers.channels.push_back(
                {channel, "DeformPercent",
                 channel->properties.getNumber("DeformPercent",
                                               (*channel->record)["DeformPercent"].getValue().number),
                 isPerShape ? std::vector(std::from_range, fullWeights) : std::vector(shapes.size(), 100.0)});
            for (const FbxObject* shape : shapes) {
                addShape(*shape->record, shape->name.empty() ? channel->name : shape->name);
                if (!isPerShape) deformers.shapes.back().vertexPercentages = fullWeights;
            }
        }
    }
}

void readSkin(const FbxGraph& graph, const FbxObject& skin, std::vector<FbxJoint>& joints, Mesh& mesh) {
    struct Influence {
        std::uint16_t joint;
        float weight;
    };
    std::vector<Influence> influences;
    Array<Index> influenceVertices;
    for (const FbxObject* cluster : skin.findSources("Deformer", "Cluster")) {
        const FbxRecord& record = *cluster->record;
        std::vector<const FbxObject*> bones = cluster->findSources("Model");
        bones.append_range(cluster->findSources("Root"));
        const auto matrix = readFbxArray<double>(record["Transform"]);
        if (bones.empty() || matrix.size() != 16) continue;
        const auto vertices = readFbxArray<std::int32_t>(record["Indexes"]);
        const auto weights = readFbxArray<float>(record["Weights"]);
        if (vertices.size() != weights.size())
            record.throwError("{} weights do not match {} indices", weights.size(), vertices.size());
        graph.checkExpansionLimit(record, sizeof(FbxJoint) + vertices.size() * sizeof(Influence));
        for (const auto [vertex, weight] : std::views::zip(vertices, weights)) {
            if (static_cast<Index>(vertex) >= mesh.getVertexCount() || !std::isnormal(weight) || weight < 0)
                continue;
            influences.push_back({static_cast<std::uint16_t>(joints.size()), weight});
            influenceVertices.push_back(static_cast<Index>(vertex));
        }
        joints.push_back({bones[0], dmat4(glm::dmat4x3(glm::make_mat4(matrix.data())))});
        limits::checkLimit(joints.size(), std::numeric_limits<std::uint16_t>::max(), "joint in one skin",
                           "joints in one skin");
    }
    if (influences.empty()) return joints.clear();

    const CsrArray vertexInfluences = groupByKey(influenceVertices, mesh.getVertexCount());
    const auto [minCount, maxCount] = std::ranges::minmax(
        vertexInfluences.offsets | std::views::pairwise_transform([](Index a, Index b) { return b - a; }));
    const auto fallbackJointIndex = static_cast<std::uint16_t>(joints.size());
    if (minCount == 0) joints.push_back({nullptr, dmat4(1)});
    for (Index first = 0; first < maxCount; first += 4) {
        graph.checkExpansionLimit(*skin.record,
                                  mesh.getVertexCount() * (sizeof(vec4) + sizeof(glm::u16vec4)));
        Array<glm::u16vec4> setJoints(mesh.getVertexCount(), glm::u16vec4(0));
        Array<vec4> setWeights(mesh.getVertexCount(), vec4(0));
        forEachIndex(mesh.getVertexCount(), [&](Index v) {
            const std::span<const Index> indices = vertexInfluences[v];
            if (indices.empty() && first == 0)
                std::tie(setJoints[v].x, setWeights[v].x) = std::pair(fallbackJointIndex, 1.0F);
            double sum = 0;
            for (const Index i : indices) sum += influences[i].weight;
            for (int k = 0; k < 4 && first + k < indices.size(); ++k) {
                setJoints[v][k] = influences[indices[first + k]].joint;
                setWeights[v][k] = static_cast<float>(influences[indices[first + k]].weight / sum);
            }
        });
        mesh.jointInfluences.push_back({std::move(setJoints), std::move(setWeights)});
    }
}

}  // namespace

void FbxBlendChannel::appendWeights(double percentage, std::vector<float>& weights) const {
    const std::size_t firstIndex = weights.size();
    weights.resize(firstIndex + fullPercentages.size());
    // The base mesh is an implicit shape at 0. Past either end, the last interval is extrapolated.
    std::vector<std::pair<double, std::ptrdiff_t>> keys{{0, -1}};
    for (const auto [shape, fullPercentage] : std::views::enumerate(fullPercentages)) {
        if (std::isfinite(fullPercentage)) keys.emplace_back(fullPercentage, shape);
    }
    if (keys.size() < 2) return;
    std::ranges::sort(keys);
    const auto next = std::find_if(keys.begin() + 1, keys.end() - 1,
                                   [&](const auto& key) { return key.first > percentage; });
    const auto previous = next - 1;
    const double t =
        next->first > previous->first ? (percentage - previous->first) / (next->first - previous->first) : 0;
    if (previous->second >= 0) weights[firstIndex + previous->second] = static_cast<float>(1 - t);
    if (next->second >= 0) weights[firstIndex + next->second] = static_cast<float>(t);
}

FbxDeformers readFbxDeformers(const FbxGraph& graph, const FbxObject& geometry, Mesh& mesh) {
    FbxDeformers deformers;
    findShapes(graph, geometry, deformers, mesh);
    readShapes(graph, deformers.shapes, mesh);
    for (const FbxObject* skin : geometry.findSources("Deformer", "Skin")) {
        if (deformers.joints.empty()) readSkin(graph, *skin, deformers.joints, mesh);
    }
    return deformers;
}

}  // namespace normalscope
