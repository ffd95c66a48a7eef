#include "core/formats/3mf/3mf_reader.h"

#include "core/base/limits.h"
#include "core/base/task.h"
#include "core/formats/3mf/3mf_layout.h"
#include "core/formats/3mf/3mf_meshes.h"
#include "core/formats/3mf/3mf_paint.h"
#include "core/formats/3mf/zip_archive.h"
#include "core/formats/common/image_loader.h"
#include "core/formats/common/sidecar_files.h"
#include "core/scene/units.h"

namespace normalscope {
namespace {

class ThreeMfReader {
public:
    ThreeMfReader(Model& model, Task& task)
        : model_(model),
          scene_(model.scene),
          task_(task),
          archive_(model.bytes),
          entries_(archive_.listEntries()),
          imageLoader_(model) {}

    void read() {
        ModelPart& root = loadPart(findRootEntry());
        scene_.metersPerUnit = root.metersPerUnit;
        for (const pugi::xml_node item : findChildren(findChild(root.xml.getRoot(), "build"), "item"))
            addInstance(root, item, kInvalidIndex, 0);
        for (const ModelPart& part : parts_ | std::views::values) {
            if (part.objects.size() > part.usedObjects.size())
                model_.addExtraFeature("objects outside the build");
        }
        for (const auto [entry, status] : std::views::enumerate(entries_)) {
            const std::string& name = status.name;
            if (parts_.contains(entry) || images_.contains(entry) || name.ends_with('/') ||
                name.ends_with(".rels") || name == "[Content_Types].xml")
                continue;
            const std::string feature = name.ends_with(".png") || name.ends_with(".jpg")
                                            ? "thumbnails"
                                            : std::format("part {}", quoteText(name));
            model_.addExtraFeature(feature);
            layout_->partChecksums[feature] += status.checksum;
        }
        model_.patcher = layout_;
    }

private:
    struct ModelPart {
        ModelPart(Index entryIndex, const std::string& name, const Bytes& bytes)
            : entry(entryIndex), xml(name, bytes) {}

        Index entry;
        XmlPart xml;
        double metersPerUnit = 0;
        std::optional<PropertyGroups> groups;
        std::vector<pugi::xml_node> objects;
        std::map<Index, Index> objectsById;
        std::map<Index, Index> usedObjects;  ///< The mesh of each, if it has one
    };

    /// A part name is a URI, but not every writer encodes it.
    [[nodiscard]] std::optional<Index> findEntry(std::string_view name) const {
        return archive_.findEntry(name).or_else([&] { return archive_.findEntry(decodeUri(name)); });
    }

    Index findRootEntry() {
        const std::optional<Index> entry = findEntry("_rels/.rels");
        if (!entry) throwError("the archive has no part \"_rels/.rels\", so it is not a 3MF package");
        const XmlPart relationships(entries_[*entry].name, archive_.readEntry(*entry));
        for (const pugi::xml_node relationship : relationships.getRoot()) {
            if (!std::string_view(relationship.attribute("Type").value()).ends_with("/3dmodel")) continue;
            return requireEntry(relationships, relationship, relationship.attribute("Target").value());
        }
        relationships.throwError(relationships.getRoot(), "no relationship names a 3D model");
    }

    [[nodiscard]] Index requireEntry(const XmlPart& part, pugi::xml_node element,
                                     std::string_view name) const {
        const std::optional<Index> entry = findEntry(name);
        if (!entry) part.throwError(element, "the archive has no part {}", quoteText(name));
        return *entry;
    }

    Index loadImage(std::string_view name) {
        const std::optional<Index> entry = findEntry(name);
        if (!entry) model_.addWarning(std::format("texture {} was not found", quoteText(name)));
        if (entry && !images_.contains(*entry))
            images_[*entry] = imageLoader_.embed(name, archive_.readEntry(*entry));
        return entry ? images_[*entry] : kInvalidIndex;
    }

    ModelPart& loadPart(Index entry) {
        if (parts_.contains(entry)) return parts_.at(entry);
        ModelPart& part =
            parts_.try_emplace(entry, entry, entries_[entry].name, archive_.readEntry(entry)).first->second;
        const pugi::xml_node root = part.xml.getRoot();
        if (getLocalName(root) != "model")
            part.xml.throwError(root, "expected <model>, found {}", quoteText(root.name()));
        const std::string_view unit = root.attribute("unit").as_string("millimeter");
        const std::optional<double> metersPerUnit = parseUnitName(unit);
        if (!metersPerUnit) part.xml.throwError(root, "unknown unit {}", quoteText(unit));
        part.metersPerUnit = *metersPerUnit;
        if (findChild(root, "metadata")) model_.addExtraFeature("metadata");
        part.groups.emplace(part.xml, model_, [&](std::string_view name) { return loadImage(name); });
        part.objects = findChildren(findChild(root, "resources"), "object");
        for (const auto [index, object] : std::views::enumerate(part.objects)) {
            if (!part.objectsById.emplace(part.xml.readIndex(object, "id"), index).second)
                part.xml.throwError(object, "object id {} is repeated", part.xml.readIndex(object, "id"));
        }
        return part;
    }

    Index loadMesh(ModelPart& part, Index objectIndex) {
        const auto [entry, isNew] = part.usedObjects.try_emplace(objectIndex, kInvalidIndex);
        const pugi::xml_node object = part.objects[objectIndex];
        if (!isNew || !findMeshElement(object)) return entry->second;
        Mesh mesh = read3mfMesh(part.xml, object, *part.groups);
        if (!mesh.lines.empty()) model_.addExtraFeature("radii of lattice beams");
        if (std::ranges::any_of(findTriangleElements(object), [](pugi::xml_node triangle) {
                return std::ranges::any_of(triangle.attributes(), isPaintAttribute,
                                           &pugi::xml_attribute::name);
            }))
            model_.addExtraFeature("painted supports, seams or colors");
        if (!mesh.hasPrimitives()) return kInvalidIndex;
        layout_->meshObjects.push_back({part.entry, objectIndex});
        scene_.meshes.append(std::move(mesh));
        return entry->second = static_cast<Index>(scene_.meshes.size() - 1);
    }

    /// Adds a node for `reference`, a build item or a component, with the object that it names.
    void addInstance(ModelPart& owner, pugi::xml_node reference, Index parent, std::size_t depth) {
        task_.throwIfCancelled();
        if (depth > limits::kMaxNestingDepth)
            owner.xml.throwError(reference, "components form a cycle or are nested more than {} deep",
                                 limits::kMaxNestingDepth);
        limits::checkLimit(scene_.nodes.size() + 1, limits::kMaxNodeCount, "node");
        const pugi::xml_attribute path = reference.find_attribute(
            [](pugi::xml_attribute attribute) { return getLocalName(attribute) == "path"; });
        ModelPart& part = path ? loadPart(requireEntry(owner.xml, reference, path.value())) : owner;
        const Index id =
            owner.xml.readIndex(reference, getLocalName(reference) == "levelset" ? "meshid" : "objectid");
        if (!part.objectsById.contains(id)) owner.xml.throwError(reference, "object {} is not defined", id);
        const pugi::xml_node object = part.objects[part.objectsById[id]];

        std::array<double, 12> values{1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};
        if (reference.attribute("transform")) owner.xml.readNumbers(reference, "transform", values);
        Node node{.name = toValidUtf8(std::string_view(object.attribute("name").value()).substr(0, 1024)),
                  .parent = parent,
                  .mesh = loadMesh(part, part.objectsById[id])};
        const dmat4 matrix = dmat4(std::bit_cast<glm::dmat4x3>(values)) *
                             dmat4(dmat3(part.metersPerUnit / owner.metersPerUnit));
        if (matrix != dmat4(1)) node.matrix = matrix;
        scene_.nodes.append(std::move(node));
        const auto nodeIndex = static_cast<Index>(scene_.nodes.size() - 1);
        for (const pugi::xml_node component : findChildren(findChild(object, "components"), "component"))
            addInstance(part, component, nodeIndex, depth + 1);
        for (const auto& [name, feature] :
             {std::pair("booleanshape", "boolean operations"), {"levelset", "implicit surfaces"}}) {
            const pugi::xml_node shape = findChild(object, name);
            if (!shape) continue;
            model_.addExtraFeature(feature);
            model_.addWarning(std::format("{} are not evaluated; their base meshes are shown", feature));
            addInstance(part, shape, nodeIndex, depth + 1);
        }
    }

    Model& model_;
    Scene& scene_;
    Task& task_;
    ZipArchive archive_;
    std::vector<ZipArchive::Entry> entries_;
    ImageLoader imageLoader_;
    std::map<Index, Index> images_;     ///< By entry
    std::map<Index, ModelPart> parts_;  ///< By entry
    std::shared_ptr<ThreeMfLayout> layout_ = std::make_shared<ThreeMfLayout>();
};

}  // namespace

void read3mf(Model& model, Task& task) {
    ThreeMfReader(model, task).read();
}

}  // namespace normalscope
