#include "plan/expression.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "plan/extent.hpp"
#include "support/errors.hpp"

namespace warpmeter::test {
namespace {

using Texts = std::vector<std::string>;

Number value(const std::string& text) { return plan::evaluate(text, {{"n", 1000}, {"threads", 256}}, "grid"); }

TEST(Expression, HasCsPrecedenceAndExactDivision) {
  const std::vector<std::pair<const char*, Number>> expected{{"1 + 2 * 3", 7},
                                                             {"(1 + 2) * 3", 9},
                                                             {"10 - 3 - 2", 5},
                                                             {"1 << 2 + 1", 8},
                                                             {"n >> 4", 62},
                                                             {"7 / 2", 3.5},
                                                             {"-n % 7", -6},
                                                             {"ceil(n / threads)", 4},
                                                             {"max(1, min(n, 5))", 5},
                                                             {"pow(2, 10)", 1024},
                                                             {"1e6", 1e6},
                                                             {"0x20", 32},
                                                             {"2.5f", 2.5},
                                                             {"1ull << 40", 0x1p40},
                                                             {"true", 1},
                                                             {"log2(threads)", 8},
                                                             {"18446744073709551615", 18446744073709551615.0L}};
  for (const auto& [text, number] : expected) EXPECT_EQ(value(text), number) << text;
}

TEST(Expression, ComparesAndCombines) {
  for (const char* holds :
       {"n == 1000", "1 << 3 > 7", "32 <= n <= 1024", "n % 8 == 0 && n != 8", "0 and 0 or 1", "!(n < 5) || 0"})
    EXPECT_EQ(value(holds), 1) << holds;
  for (const char* fails : {"n < 1000", "32 <= n <= 64", "1 && 0", "!n"}) EXPECT_EQ(value(fails), 0) << fails;
}

TEST(Expression, DecimalFactorsDoNotTipARounding) {
  for (int tenths = 1; tenths < 10; ++tenths) {
    for (int n = 10; n <= 1000; n += 10) {
      const std::string product = "(0." + std::to_string(tenths) + " * " + std::to_string(n) + ")";
      ASSERT_EQ(value("ceil" + product), tenths * n / 10) << product;
      ASSERT_EQ(value("floor" + product), tenths * n / 10) << product;
    }
  }
  EXPECT_EQ(value("ceil(1e15 + 0.5)"), 1e15 + 1);
}

TEST(Expression, EachMistakeHasItsRemedy) {
  const std::vector<std::array<std::string, 2>> mistakes{{"", "is missing"},
                                                         {"n +", "is missing"},
                                                         {"(n", "Add )"},
                                                         {"thread", "Did you mean “threads”?"},
                                                         {"ciel(n)", "Did you mean “ceil”?"},
                                                         {"min(1)", "two values"},
                                                         {"2^20", "pow(2, 20)"},
                                                         {"1,5", "with a point"},
                                                         {"16M", "“M” is not expected"},
                                                         {"1 / 0", "division by zero"},
                                                         {".", "0.5"},
                                                         {std::string(9999, '('), "nests"}};
  for (const auto& mistake : mistakes)
    EXPECT_TRUE(says(error_of([&] { value(mistake[0]); }), {"grid", mistake[1]})) << mistake[0];
}

TEST(Expression, ACountIsWholeAndInRange) {
  const auto refusal = [](const char* text) {
    return error_of<plan::BadValue>([&] { plan::evaluate_count(text, {}, "block", 1); });
  };
  EXPECT_EQ(plan::evaluate_count("0.1 * 1230", {}, "block", 1), 123);
  EXPECT_TRUE(says(refusal("7 / 2"), {"block is “7 / 2” = 3.5", "ceil"}));
  EXPECT_TRUE(says(refusal("-1"), {"at least 1"}));
  EXPECT_TRUE(says(refusal("1e30"), {"beyond any GPU"}));
}

RC_GTEST_PROP(Expression, AnyTextGivesANumberOrAnInputError, ()) {
  const auto text = *rc::gen::container<std::string>(rc::gen::elementOf(std::string("019n.ex+-*/%<>(), ")));
  const std::string refusal = error_of([&] {
    for (const Expression& piece : plan::sweep_values(text, "grid")) {
      for (const Expression& side : plan::sides_of(piece, "grid")) RC_ASSERT(std::isfinite(value(side)));
    }
  });
  RC_ASSERT(refusal == "(no error)" || says(refusal, {"grid"}));
}

TEST(Extent, TakesTheUsualSpellings) {
  for (const char* text : {"32x8", "32X8", "32 x 8", "32 × 8", "32,8", " (32, 8) ", "[32, 8]", "dim3(32, 8)"})
    EXPECT_EQ(plan::sides_of(text, "block"), (Texts{"32", "8"})) << text;
  for (const char* text : {"0x20", "nx2", "max(1, 2)", "(a + b) * (c + d)"})
    EXPECT_EQ(plan::sides_of(text, "block"), Texts{text});
  EXPECT_EQ(plan::sides_of("8x8x4", "block"), (Texts{"8", "8", "4"}));
  EXPECT_EQ(plan::sides_of("128,128", "grid"), (Texts{"128", "128"}));
}

TEST(Extent, RefusesToGuess) {
  EXPECT_TRUE(says(error_of([] { plan::sides_of("1,024", "block"); }), {"Write 1024"}));
  EXPECT_TRUE(says(error_of([] { plan::sides_of("16,384", "grid"); }), {"16384", "16x384"}));
  EXPECT_TRUE(says(error_of([] { plan::sides_of("1,2,3,4", "grid"); }), {"4 sides"}));
}

TEST(Extent, SweepsListDoubleAndStep) {
  EXPECT_EQ(plan::sweep_values("32x8, min(1, n)", "block"), (Texts{"32x8", "min(1, n)"}));
  EXPECT_EQ(plan::sweep_values("32..200,7", "block"), (Texts{"32", "64", "128", "7"}));
  EXPECT_EQ(plan::sweep_values("0..0.3:0.1", "a"), (Texts{"0", "0.1", "0.2", "0.3"}));
  for (const char* text : {"0..8", "8..4", "1..4:0"})
    EXPECT_TRUE(says(error_of([&] { plan::sweep_values(text, "n"); }), {"does not rise"}));
  EXPECT_TRUE(says(error_of([] { plan::sweep_values("1,,2", "n"); }), {"empty value"}));
  EXPECT_TRUE(says(error_of([] { plan::sweep_values("512,1,024", "n"); }), {"write 1024"}));
}

}  // namespace
}  // namespace warpmeter::test
