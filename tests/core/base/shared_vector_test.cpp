#include "core/base/shared_vector.h"

#include <gmock/gmock.h>

namespace normalscope {
namespace {

static_assert(std::ranges::random_access_range<SharedVector<int>>);

TEST(SharedVector, WritingToACopyKeepsTheOriginalAndSharesTheOtherElements) {
    SharedVector<int> original;
    for (const int value : {1, 2, 3}) original.append(value);
    SharedVector<int> copy = original;
    copy.edit(0) += 10;
    copy.set(1, 20);
    EXPECT_THAT(std::vector(std::from_range, original), ::testing::ElementsAre(1, 2, 3));
    EXPECT_THAT(std::vector(std::from_range, copy), ::testing::ElementsAre(11, 20, 3));
    EXPECT_EQ(&copy[2], &original[2]);
}

TEST(SharedVector, ElementsAddedByResizeAreIndependent) {
    SharedVector<int> values;
    values.resize(3);
    values.edit(1) = 5;
    EXPECT_THAT(std::vector(std::from_range, values), ::testing::ElementsAre(0, 5, 0));
}

}  // namespace
}  // namespace normalscope
