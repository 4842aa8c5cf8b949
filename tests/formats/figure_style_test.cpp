#include "formats/figure_style.hpp"

#include "formats/experiment_file.hpp"
#include "support/errors.hpp"

namespace warpmeter {
namespace {

const TextFile plain_experiment{"k.toml", "source = \"k.cu\"  # mine\n\n[[variant]]\nkernel = \"k\"\n"};

TEST(FigureTable, AStyleIsReadBackAndItsRemovalRestoresTheText) {
  const FigureStyle style{
      "Fig. \"1\"", {{"a.b c", "µ"}, {"k", "ours"}}, {"k", "a.b c"}, {"x"}, {FigureStyle::Panel::time}, 600, 400, 16,
      true};
  const TextFile styled = with_figure_style(plain_experiment, style);
  EXPECT_EQ(figure_style_of(styled), style);
  EXPECT_EQ(parse_experiment(styled.text, styled.path).variants.size(), 1);
  EXPECT_EQ(with_figure_style(styled, {}), plain_experiment);
}

TEST(FigureTable, AMistakeIsToldWithItsLine) {
  const auto problem = [](const std::string& line) {
    return parse_bundle({"k.toml", plain_experiment.text + "[figure]\n" + line}).problem.value_or("");
  };
  EXPECT_TRUE(test::says(problem("width = 10"), {"k.toml:6", "400 to 4000"}));
  EXPECT_TRUE(test::says(problem("panels = ['time', 'time']"), {"k.toml:6", "once"}));
  EXPECT_TRUE(test::says(problem("gray = true"), {"k.toml:6", "grey"}));
  EXPECT_TRUE(test::says(problem("labels = { k = 1 }"), {"k.toml:6"}));
}

}  // namespace
}  // namespace warpmeter
