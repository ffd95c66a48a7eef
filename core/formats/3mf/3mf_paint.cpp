#include "core/formats/3mf/3mf_paint.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <format>
#include <ranges>
#include <vector>

// Painting is a subdivision tree of the triangle, in hexadecimal digits that are read from the last to the
// first. The low two bits of a digit count the split sides. The high two bits are the index of the vertex A
// where the split starts, or in a leaf its state, which continues in further digits if it is 3. With the
// vertices A, B, C in order and midpoints AB, BC, CA, the children are as follows, and are stored last first:
//   1 side:  (A, B, BC), (BC, C, A)
//   2 sides: (A, AB, CA), (AB, B, CA), (B, C, CA)
//   3 sides: (A, AB, CA), (AB, B, BC), (BC, C, CA), (AB, BC, CA)

namespace normalscope {
namespace {

/// Vertices are labelled by number, so that a region keeps its identity in any vertex order.
using PaintTriangle = std::array<int, 3>;

struct PaintNode {
    PaintTriangle vertices;  ///< From A, in a split node
    std::string leafDigits{};
    std::vector<PaintNode> children{};
    PaintTriangle midpoints{};  ///< AB, BC and CA
};

class PaintDecoder {
public:
    explicit PaintDecoder(std::string_view code) : code_(code) {}

    std::optional<PaintNode> decode() {
        PaintNode root = decodeNode({0, 1, 2}, 0);
        return isValid_ && code_.empty() ? std::optional(std::move(root)) : std::nullopt;
    }

private:
    /// Appends the next digit to `digits` and returns its value.
    int readDigit(std::string& digits) {
        int value = 0;
        isValid_ = isValid_ && !code_.empty() &&
                   std::from_chars(code_.end() - 1, code_.end(), value, 16).ec == std::errc();
        if (!isValid_) return 0;
        digits += code_.back();
        code_.remove_suffix(1);
        return value;
    }

    PaintNode decodeNode(PaintTriangle vertices, int depth) {
        constexpr int kMaxDepth = 100;
        isValid_ = isValid_ && depth < kMaxDepth;
        std::string digits;
        const int digit = readDigit(digits);
        if (digit % 4 == 0) {
            for (bool continues = digit / 4 == 3; continues;) continues = readDigit(digits) == 0xF;
            return {vertices, digits};
        }
        std::ranges::rotate(vertices, vertices.begin() + digit / 4 % 3);
        const auto [a, b, c] = vertices;
        const int ab = nextLabel_++, bc = nextLabel_++, ca = nextLabel_++;
        const auto decodeChildren = [&](std::initializer_list<PaintTriangle> triangles) {
            std::vector<PaintNode> children;
            for (const PaintTriangle& triangle : triangles | std::views::reverse)
                children.insert(children.begin(), decodeNode(triangle, depth + 1));
            return children;
        };
        if (digit % 4 == 1)
            return makeSplit(vertices, {ab, bc, ca}, decodeChildren({{a, b, bc}, {bc, c, a}}));
        if (digit % 4 == 3)
            return makeSplit(vertices, {ab, bc, ca},
                             decodeChildren({{a, ab, ca}, {ab, b, bc}, {bc, c, ca}, {ab, bc, ca}}));
        // A split of two sides has no mirror image, but it equals two splits of one side.
        std::vector<PaintNode> children = decodeChildren({{a, ab, ca}, {ab, b, ca}, {b, c, ca}});
        std::vector<PaintNode> halves(1);
        halves[0] = std::move(children.back());
        children.pop_back();
        halves.push_back(makeSplit({ca, a, b}, {0, ab, 0}, std::move(children)));
        return makeSplit({b, c, a}, {0, ca, 0}, std::move(halves));
    }

    static PaintNode makeSplit(PaintTriangle vertices, PaintTriangle midpoints,
                               std::vector<PaintNode> children) {
        return {vertices, {}, std::move(children), midpoints};
    }

    std::string_view code_;
    int nextLabel_ = 3;
    bool isValid_ = true;
};

/// Appends the digits of `node` for a triangle whose vertices are in the order `vertices`.
void encodePaint(const PaintNode& node, PaintTriangle vertices, std::string& digits) {
    if (node.children.empty()) return void(digits += node.leafDigits);
    // The midpoint of an edge follows from the vertex opposite to it.
    const auto findMidpoint = [&](int opposite) {
        return node.midpoints[(std::ranges::find(node.vertices, opposite) - node.vertices.begin() + 1) % 3];
    };
    const bool splitsOneSide = node.children.size() == 2;
    const auto start = splitsOneSide ? std::ranges::find(vertices, node.vertices[0]) - vertices.begin() : 0;
    digits += std::format("{:X}", 4 * start + (splitsOneSide ? 1 : 3));
    std::ranges::rotate(vertices, vertices.begin() + start);
    const auto [a, b, c] = vertices;
    const int ab = findMidpoint(c), bc = findMidpoint(a), ca = findMidpoint(b);
    using Triangles = std::vector<PaintTriangle>;
    for (const PaintTriangle& triangle :
         (splitsOneSide ? Triangles{{a, b, bc}, {bc, c, a}}
                        : Triangles{{a, ab, ca}, {ab, b, bc}, {bc, c, ca}, {ab, bc, ca}}) |
             std::views::reverse)
        encodePaint(*std::ranges::find_if(node.children,
                                          [&](const PaintNode& child) {
                                              return std::ranges::is_permutation(child.vertices, triangle);
                                          }),
                    triangle, digits);
}

}  // namespace

bool isPaintAttribute(std::string_view name) {
    return name.starts_with("paint_") || name.ends_with(":custom_supports") ||
           name.ends_with(":custom_seam") || name.ends_with(":mmu_segmentation") ||
           name.ends_with(":fuzzy_skin");
}

std::optional<std::string> reversePaint(std::string_view code) {
    const std::optional<PaintNode> root = code.empty() ? std::nullopt : PaintDecoder(code).decode();
    if (!root) return std::nullopt;
    std::string digits;
    encodePaint(*root, {2, 1, 0}, digits);
    std::ranges::reverse(digits);
    return digits;
}

}  // namespace normalscope
