#pragma once

#include "core/normals/detect_settings.h"
#include "ui/document/draw_scene_builder.h"

namespace normalscope {

/// The normal settings that the user requests, and those detected in the background from the file's normals.
class NormalSettingsModel : public QObject {
    Q_OBJECT

public:
    NormalSettingsModel(const Document& document, const DrawSceneBuilder& drawSceneBuilder);

    [[nodiscard]] const NormalSettingsRequest& getRequest() const { return request_; }
    void setRequest(const NormalSettingsRequest& request);
    /// Returns the request for other files, which leaves out what was detected in the open one.
    [[nodiscard]] NormalSettingsRequest getUserRequest() const {
        return hasUserRequest_ ? request_ : NormalSettingsRequest{userWeighting_};
    }

    /// Valid once `isDetectionComplete` returns true.
    [[nodiscard]] const std::optional<DetectedSettings>& getDetectedSettings() const {
        return detectedSettings_;
    }
    [[nodiscard]] bool isDetectionComplete() const { return isDetectionComplete_; }

    /// Returns how many vertices the current normals and UVs need on a GPU, once they are counted.
    [[nodiscard]] std::optional<std::size_t> getSplitVertexCount() const { return splitVertexCount_; }

Q_SIGNALS:
    void verticesCounted();
    void requestChanged();
    void detectionFinished();

private:
    void startDetection();
    void startCounting();
    void setInitialRequest(const NormalSettingsRequest& request);

    const Document& document_;
    NormalSettingsRequest request_;
    std::optional<DetectedSettings> detectedSettings_;
    bool isDetectionComplete_ = false;
    Weighting userWeighting_ = Weighting::Angle;  ///< Carries over to the next file, unlike a detected one
    bool hasUserRequest_ = false;
    std::map<std::size_t, NormalSettingsRequest> stepRequests_;  ///< By undo step
    std::optional<std::size_t> splitVertexCount_;
    Worker worker_;
    Worker countingWorker_;
};

}  // namespace normalscope
