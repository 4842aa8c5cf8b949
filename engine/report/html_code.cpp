#include <fmt/core.h>

#include "isa/listing.hpp"
#include "report/html_parts.hpp"
#include "report/table.hpp"
#include "sheets/code_profile.hpp"
#include "sheets/panels.hpp"
#include "text/strings.hpp"
#include "text/units.hpp"

namespace warpmeter::report {
namespace {

/// A tab would become one space on its way through html_text.
std::string code_line_html(std::string_view line) { return html_text(replaced(std::string(line), "\t", "    ")); }

std::string source_html(const TextFile& file, std::uint32_t index, std::span<const sheets::LineCost> costs) {
  std::string html = fmt::format("<h4>{}</h4>\n", html_text(file.path));
  SourceLine place{index, 0};
  for (const std::string_view line : split(file.text, '\n')) {
    ++place.line;
    html += fmt::format(R"(<div class="line" id="{0}" data-line="{0}"><small>{1}</small>{2}</div>)"
                        "\n",
                        source_line_id(place), place.line, code_line_html(line));
    for (const sheets::LineCost& cost : costs) {
      if (cost.source == place) html += R"(<div class="cost">)" + html_text(cost.text) + "</div>\n";
    }
  }
  return html;
}

/// SASS, or PTX where the code could not be disassembled.
std::string listing_html(const Code& code, const LaunchFacts& facts) {
  const isa::Dialect dialect = code.instructions.empty() ? isa::Dialect::ptx : isa::Dialect::sass;
  const sheets::CodeProfile profile(facts, dialect);
  std::string html = fmt::format(R"(<p class="note">{} for {}, {} registers.{}</p>)"
                                 "\n",
                                 dialect == isa::Dialect::ptx ? "PTX" : "SASS", html_text(code.arch), code.registers,
                                 profile.has_counts() ? " Beside each instruction: how often a warp executed it." : "");
  for (const isa::ListingLine& line : isa::listing_of(code, dialect)) {
    const bool counted = line.instruction && profile.has_counts();
    const Executions executions = counted ? profile.activity(*line.instruction, 1).executions : Executions{};
    const bool has_offset = line.instruction && dialect == isa::Dialect::sass;
    html += fmt::format(R"(<div class="line"{}><small style="--heat:{:.0f}%">{}</small>{}{}</div>)"
                        "\n",
                        line.source.line == 0 ? "" : fmt::format(R"( data-line="{}")", source_line_id(line.source)),
                        counted ? 45 * profile.heat(executions) : 0.0,
                        counted ? with_prefix(static_cast<double>(executions.warps)) : "",
                        has_offset ? "<u>" + offset_text(line.offset) + "</u> " : "", code_line_html(line.text));
  }
  return html;
}

std::string launches_html(const explain::Row& row, bool open) {
  const Variant& variant = *row.variant;
  std::string html;
  for (std::size_t launch = 0; launch < variant.listed_launches(); ++launch) {
    const CodePtr& code = row.code(launch);
    if (!code) continue;
    const std::string name = (variant.group.empty() ? "" : variant.group + ": ") + variant.name +
                             (variant.launch_code.empty() ? "" : fmt::format(", launch {}", launch + 1));
    const bool measured_alone = !variant.launch_code.empty() && launch < row.point->launches.size();
    html += fmt::format(R"(<details id="{}" style="--colour:#{:06x}"{}><summary><b class="key">{}</b></summary>)"
                        "\n{}</details>\n",
                        listing_id(row.index, launch), sheets::variant_colour(variant.ordinal),
                        open && launch == 0 ? " open" : "", html_text(name),
                        listing_html(*code, measured_alone ? row.point->launch(launch) : *row.point));
  }
  return html;
}

}  // namespace

std::string source_line_id(SourceLine line) { return fmt::format("line-{}-{}", line.file, line.line); }

std::string listing_id(std::size_t variant, std::size_t launch) {
  return fmt::format("listing-{}-{}", variant, launch);
}

std::string code_html(const Result& result, std::span<const explain::Comparison> comparisons,
                      std::span<const sheets::LineCost> costs) {
  std::string sources;
  for (std::uint32_t index = 0; const TextFile& file : result.experiment.sources)
    sources += source_html(file, index++, costs);
  std::string listings;
  for (const explain::Comparison& comparison : comparisons) {
    for (const explain::Row& row : comparison.rows) listings += launches_html(row, listings.empty());
  }
  return fmt::format(R"(<section id="code"><h2>Source and machine code</h2>
<p class="note">Click a line on either side to mark what belongs to it on the other.</p>
<div class="panes"><div class="pane" tabindex="0">
{}</div><div class="pane" tabindex="0">
{}</div></div></section>
)",
                     sources, listings);
}

}  // namespace warpmeter::report
