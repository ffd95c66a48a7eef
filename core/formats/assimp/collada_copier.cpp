#include "core/formats/assimp/collada_copier.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/formats/common/export_plan.h"
#include "core/formats/common/sidecar_files.h"
#include "core/image/image.h"

#include <QXmlStreamReader>

namespace normalscope {
namespace {

/// Plans a copy of the image referenced by an `init_from` element and returns the element's new text.
std::string copyReferencedImage(const Model& model, std::string_view reference, ExportPlan& plan) {
    QXmlStreamReader xml(QByteArray::fromStdString(std::format("<a>{}</a>", reference)));
    xml.readNextStartElement();
    const std::string decodedReference = decodeUri(xml.readElementText().trimmed().toStdString());
    const std::optional<Path> file = findSidecarFile(model.getDirectory(), decodedReference);
    const Bytes bytes = file ? readFile(*file) : Bytes();
    if (!file || !detectImageFormat(bytes)) return std::string(reference);

    const Path relativePath = file->lexically_relative(model.getDirectory()).lexically_normal();
    const Path outputPath = plan.copyOrReference(relativePath, {{}, bytes, *file});
    if (outputPath == relativePath) return std::string(reference);
    plan.report.changes.push_back(std::format("path of texture {}, to {}", quoteText(decodedReference),
                                              quoteText(outputPath.string())));
    return encodeUri(outputPath);
}

}  // namespace

void ColladaCopier::patch(const Model& model, const Scene& /*edited*/, ExportPlan& plan,
                          Task& /*task*/) const {
    plan.setContent(model.bytes);
    if (plan.keepsReferences()) return;

    const Bytes source = toAsciiCompatible(model.bytes);
    const std::string_view text = asStringView(source);
    std::string outputText;
    std::size_t sourceOffset = 0;
    for (std::size_t tagOffset = text.find("<image"); tagOffset != std::string_view::npos;
         tagOffset = text.find("<image", tagOffset + 1)) {
        // Collada 1.5 nests the path in a child element of `init_from`.
        const std::size_t contentEnd =
            text.find("</", std::min(text.find("<init_from", tagOffset), text.size()));
        if (contentEnd == std::string_view::npos) break;
        const std::size_t contentBegin = text.rfind('>', contentEnd) + 1;
        if (contentBegin <= tagOffset) break;
        outputText.append(text.substr(sourceOffset, contentBegin - sourceOffset));
        outputText.append(
            copyReferencedImage(model, text.substr(contentBegin, contentEnd - contentBegin), plan));
        tagOffset = sourceOffset = contentEnd;
    }
    outputText.append(text.substr(sourceOffset));
    if (outputText == text) return;
    plan.report.addEncodingChange(model.bytes, source);
    // XML without a declaration defaults to UTF-8.
    if (!source.sharesStorage(model.bytes) && outputText.contains("<?xml"))
        outputText.erase(0, outputText.find("?>") + 2);
    plan.setContent([outputText](const ByteSink& sink) { sink(outputText); });
}

}  // namespace normalscope
