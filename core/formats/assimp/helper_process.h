#pragma once

#include "core/formats/assimp/helper_protocol.h"

#include <chrono>
#include <functional>

namespace normalscope {

/// Runs `request` in a new helper process, so that a crash, a hang or runaway allocation in Assimp becomes an
/// `Error`. `onPoll` is called at least every 50 ms and may throw to kill the helper.
[[nodiscard]] HelperResponse runAssimpHelper(const HelperRequest& request, std::chrono::milliseconds timeout,
                                             const std::function<void()>& onPoll);

}  // namespace normalscope
