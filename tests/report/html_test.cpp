#include "report/html.hpp"

#include "formats/result_file.hpp"
#include "library/library.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "sheets/panels.hpp"
#include "sheets/sweep.hpp"
#include "support/altered_runs.hpp"
#include "support/errors.hpp"
#include "support/programs.hpp"
#include "text/strings.hpp"

namespace warpmeter::report {
namespace {

using test::says;

/// The page as Chromium lays it out, with no way to the network.
class WebPage : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(browser)) GTEST_SKIP() << "Chromium is not installed: apt-get install chromium";
  }

  /// What `script`, the body of a function, returns once the page has loaded.
  nlohmann::json ask(const std::string& page, const std::string& script) {
    const auto file = folder_.put("page.html", page + R"(<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((each) => each.textContent);
const plain = (json) => json.replace(/[^ -~]|[<>&]/g, (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"));
const probe = () => {)" + script + R"(};
addEventListener("load", () => { document.body.textContent = "ANSWER" + plain(JSON.stringify(probe())); });
</script>)");
    // Its sandbox cannot start as root, nor in most containers.
    const os::Finished finished =
        os::run({.arguments = {browser, "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
                               "--disable-background-networking", "--disable-component-update", "--no-first-run",
                               "--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1280,720",
                               "--user-data-dir=" + (folder_.path() / "profile").string(), "--dump-dom",
                               "file://" + file.string()}},
                std::chrono::minutes(2));
    const std::string_view answer = after(finished.output, "<body>ANSWER");
    if (answer.empty()) throw std::runtime_error("The page gave no answer: " + finished.output.substr(0, 500));
    return nlohmann::json::parse(until(answer, "<"));
  }

  static constexpr const char* browser = "/usr/bin/chromium";
  os::ScratchFolder folder_;
};

TEST_F(WebPage, BarsAreAsLongAsTheTimesAndTheirValuesFit) {
  const Result result = library::recording("transpose").value();
  const nlohmann::json seen = ask(result_html(result, 0, {}), R"(
    const rows = [...document.querySelector(".charts").querySelectorAll(".row")];
    const overflows = (value) => value.getBoundingClientRect().right > value.parentNode.getBoundingClientRect().right + 112;
    return {widths: rows.map((row) => row.querySelector(".bar").getBoundingClientRect().width),
            values: rows.map((row) => row.querySelector(".value").textContent),
            overflowing: all(".value").filter(overflows).length, steps: texts(".waterfall .measured .name").join(),
            wider: document.documentElement.scrollWidth > innerWidth};)");
  const sheets::Panel time = sheets::panels_of(result, explain::compare(result, groups_of(result)[0], 0), {})[0];
  ASSERT_EQ(seen["widths"].size(), time.bars.size());
  for (std::size_t i = 0; i < time.bars.size(); ++i) {
    EXPECT_NEAR(seen["widths"][i].get<double>() / seen["widths"][0].get<double>(),
                time.bars[i]->value.value / time.bars[0]->value.value, 0.01);
    EXPECT_EQ(seen["values"][i], time.bars[i]->label);
  }
  EXPECT_EQ(seen["overflowing"], 0);
  EXPECT_EQ(seen["wider"], false);
  EXPECT_TRUE(says(seen["steps"].get<std::string>(), {"Bank conflicts"}));
}

TEST_F(WebPage, ASweepsDotsAreAsHighAsItsTimesAndItsLabelsFit) {
  const Result result = library::recording("memory-hierarchy").value();
  const nlohmann::json seen = ask(result_html(result, 0, {}), R"(
    const box = (each) => each.getBoundingClientRect();
    const middle = (each) => (box(each).top + box(each).bottom) / 2;
    const chart = document.querySelector(".lines svg");
    const clipped = (text) => box(text).left < box(text.parentNode).left || box(text).right > box(text.parentNode).right;
    return {heights: [...chart.querySelector("g").querySelectorAll("circle")].map((dot) => middle(chart.firstChild) - middle(dot)),
            clipped: all(".lines text").filter(clipped).length};)");
  const std::vector<explain::Comparison> points = sheets::compare_points(result, groups_of(result)[0]);
  const auto time_at = [&](std::size_t point) { return points[point].rows[0].figures.time_ns.value().value; };
  ASSERT_EQ(seen["heights"].size(), points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    EXPECT_NEAR(seen["heights"][i].get<double>() / seen["heights"].back().get<double>(),
                time_at(i) / time_at(points.size() - 1), 0.01);
  }
  EXPECT_EQ(seen["clipped"], 0);
}

TEST_F(WebPage, AFindingAndAnInstructionLeadToTheirLineAndItsCode) {
  const nlohmann::json seen = ask(result_html(load_result(WARPMETER_TEST_DATA "/recorded/case-07.json"), 0, {}), R"(
    const marked = () => ({source: texts(".pane > .marked").join(), code: texts("details[open] .marked").join()});
    all(".finding").find((each) => each.querySelector("h3").textContent.includes("banks")).querySelector("a").click();
    const by_finding = marked();
    all("details[open] .line").find((each) => each.textContent.includes("BAR.SYNC")).click();
    return [by_finding, marked()];)");
  EXPECT_TRUE(says(seen[0]["source"].get<std::string>(), {"buf[tx]"}));
  EXPECT_TRUE(says(seen[0]["code"].get<std::string>(), {"LDS"}));
  EXPECT_TRUE(says(seen[1]["source"].get<std::string>(), {"__syncthreads"}));
  EXPECT_FALSE(contains(seen[1]["code"].get<std::string>(), "LDS"));
}

TEST_F(WebPage, UsersTextStaysTextAndNothingIsLoaded) {
  const std::string markup = R"("'></title></script><img src="a.png"><b class=mine>&amp;{0})";
  Result result = library::recording("transpose").value();
  result.title = result.experiment.parsed.description = result.device->name = markup;
  result.experiment.sources[0] = {markup, markup + "\n" + result.experiment.sources[0].text};
  result.variants[0].name = markup;
  for (Variant& variant : result.variants) variant.group += markup;
  const nlohmann::json seen = ask(result_html(result, 0, {}), R"js(
    return {shown: [document.title, texts("h1")[0], texts(".name b")[0], texts(".pane h4")[0],
                    document.getElementById("line-0-1").lastChild.textContent],
            made: all(".mine, img").length, loaded: performance.getEntriesByType("resource").length,
            outside: all("[src], link, [href]:not([href^='#'])").length};)js");
  for (const auto& shown : seen["shown"]) EXPECT_EQ(shown, markup);
  EXPECT_EQ(seen["made"], 0);
  EXPECT_EQ(seen["loaded"], 0);
  EXPECT_EQ(seen["outside"], 0);
}

TEST(WebPageText, ASearchHasItsWinnerAndWhatItPassedOver) {
  EXPECT_TRUE(says(result_html(load_result(WARPMETER_TEST_DATA "/tuning/planted.json"), 0, {}),
                   {"wins at", "was passed over", "<td>wrong: ", "The winner as flags"}));
}

TEST(WebPageText, AWrongOutputIsMarked) {
  EXPECT_TRUE(says(result_html(load_result(WARPMETER_TEST_DATA "/recorded/outputs-wrong.json"), 0, {}),
                   {"class=\"row wrong\"", "output differs"}));
}

TEST(WebPageText, TheCommandLineWritesSweepsTablesAndCodeThatWasNotRun) {
  EXPECT_TRUE(
      says(test::cli({"show", "conditional-atomic", "--html", "-"}).text, {"<!DOCTYPE html>", "over the sweep"}));
  EXPECT_TRUE(says(test::cli({"show", "instruction-table", "--html", "-"}).text, {"<td>", "popcount"}));
  const os::ScratchFolder folder;
  const std::string source = folder.put("k.cu", "__global__ void k(int* out) { *out = 1; }").string();
  EXPECT_TRUE(
      says(test::cli({"inspect", source, "--html", "-"}, {test::no_gpu}).text, {"Compiled, and not run", "STG"}));
  EXPECT_EQ(test::cli({"inspect", source, "--html", source}, {test::no_gpu}).status, 2);
}

TEST(WebPageOfASweep, ListsThePointsOwnCode) {
  Result result = test::swept_over_blocks(test::first_group_of("three-loops"), 2);
  Variant& variant = result.variants.front();
  Code other = *variant.code;
  other.registers = 201;
  variant.builds = {{std::make_shared<const Code>(other)}};
  variant.points[1].build = 0;
  EXPECT_EQ(report::result_html(result, 0, {}).find("201 registers"), std::string::npos);
  EXPECT_NE(report::result_html(result, 1, {}).find("201 registers"), std::string::npos);
}

}  // namespace
}  // namespace warpmeter::report
