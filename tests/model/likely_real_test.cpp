#include <gtest/gtest.h>

#include <random>

#include "model/types.hpp"

namespace warpmeter {
namespace {

std::optional<Scalar> guessed(Scalar scalar, const std::function<double(std::mt19937&)>& draw) {
  constexpr std::size_t count = 4096;
  std::mt19937 random(size_of(scalar));
  std::vector<std::byte> bytes(count * size_of(scalar));
  for (std::size_t i = 0; i < count; ++i) store(scalar, draw(random), &bytes[i * size_of(scalar)]);
  return likely_real(bytes);
}

TEST(LikelyReal, EachTypeIsToldFromItsBytes) {
  for (const Scalar scalar : {Scalar::f16, Scalar::bf16, Scalar::f32, Scalar::f64}) {
    for (const double scale : {1e-3, 1.0, 40.0}) {
      const auto normal = [&](std::mt19937& random) { return scale * std::normal_distribution()(random); };
      EXPECT_EQ(guessed(scalar, normal), scalar) << name_of(scalar) << scale;
      EXPECT_EQ(guessed(scalar, [&](std::mt19937& random) { return std::max(0.0, normal(random)); }), scalar)
          << name_of(scalar) << scale;
    }
  }
}

TEST(LikelyReal, WholeFloatsAreFloatsAndIntegersAreNoReals) {
  EXPECT_EQ(guessed(Scalar::f32, [](std::mt19937& random) { return random() % 8; }), Scalar::f32);
  EXPECT_EQ(guessed(Scalar::f32, [](std::mt19937& random) { return 1 + std::uniform_real_distribution()(random); }),
            Scalar::f32);
  EXPECT_EQ(guessed(Scalar::i32, [](std::mt19937& random) { return random() % 100000; }), std::nullopt);
  EXPECT_EQ(guessed(Scalar::i32, [i = 0](std::mt19937&) mutable { return 0x055d0000 + (++i % 2048); }), std::nullopt)
      << "a slow rise is no pair of halves";
  EXPECT_EQ(guessed(Scalar::i64, [](std::mt19937& random) { return random() % 1000; }), std::nullopt);
  EXPECT_EQ(guessed(Scalar::u32, [](std::mt19937& random) { return random(); }), std::nullopt);
}

}  // namespace
}  // namespace warpmeter
