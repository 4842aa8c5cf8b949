// The readers of result files, of the protocol and of a capture's launch log.
#include "capture/launch_log.hpp"
#include "formats/bundle_file.hpp"
#include "formats/result_file.hpp"
#include "fuzz/seeds.hpp"
#include "os/files.hpp"
#include "plan/shape.hpp"
#include "plan/sweep.hpp"
#include "protocol/apply.hpp"
#include "protocol/messages.hpp"
#include "report/changes.hpp"
#include "report/json.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"
#include "sheets/code_profile.hpp"
#include "sheets/counter_sheet.hpp"
#include "sheets/output_review.hpp"
#include "sheets/panels.hpp"
#include "sheets/roofline.hpp"
#include "sheets/sweep.hpp"
#include "support/made_up_program.hpp"
#include "text/strings.hpp"

namespace warpmeter::fuzz {
namespace {

void look_at_row(const Result& result, const explain::Row& row) {
  sheets::row_details(row);
  sheets::occupancy_reading(result, row);
  if (!row.variant->code) return;
  for (const isa::Dialect dialect : {isa::Dialect::sass, isa::Dialect::ptx})
    sheets::busiest_loop(isa::listing_of(*row.variant->code, dialect), sheets::CodeProfile(*row.point, dialect));
  sheets::ptx_by_source(*row.variant->code, *row.point);
}

void look_at_views(const Result& result) {
  const auto points = sheets::compare_points(result, result.variants.front().group);
  const explain::Comparison& comparison = points.back();
  for (const sheets::Scale scale : all_values<sheets::Scale>()) sheets::panels_of(result, comparison, {scale});
  sheets::roofline_of(&result, comparison);
  sheets::counter_sheet(&result, comparison, result.options.extra_metrics);
  for (const sheets::OutputLine& line : sheets::review_outputs(&result, comparison).lines) {
    if (line.difference) sheets::distance_bars(*line.difference, 12);
  }
  look_at_row(result, comparison.rows.back());
}

/// All of it would take too long for each input, so the input's length picks a part.
void use_result(const Result& result, std::size_t length) {
  switch (length % 4) {
    case 0: report::result_text(result, {}, true); break;
    case 1: look_at_views(result); break;
    case 2: report::result_json(result); break;
    default:
      report::result_markdown(result, 0, {});
      report::code_text(result, report::Listing::sass);
      as_csv(report::full_table(result, {}));
      as_text(report::changes_table(explain::changes_between(result, result)));
  }
}

}  // namespace

void read_result(std::string_view input) { use_result(parse_result(input, "r.json"), input.size()); }

void read_events(std::string_view input) {
  Result result;
  for (const std::string_view line : split(trimmed(input), '\n')) protocol::apply(protocol::decode_event(line), result);
  if (!result.variants.empty()) use_result(result, input.size());
}

void read_request(std::string_view input) {
  if (protocol::decode_lease(input)) return;
  const protocol::Request request = protocol::decode_request(input);
  const std::string line = protocol::encode(request);
  insist(protocol::encode(protocol::decode_request(line)) == line, "a request survives the wire");
  check_parsed(request.experiment);
  const Experiment& experiment = request.experiment.parsed;
  const RunOptions first = plan::options_at(request.options, plan::axes_of(experiment, request.options), 0);
  plan::check_shapes(experiment, first);
}

void read_launch_log(std::string_view input) {
  static const os::ScratchFolder folder;
  // It has the seeds' kernels and pages.
  test::MadeUpProgram program;
  program.launch_own("sum_partial", program.allocate(1), program.allocate(), 4096);
  program.launch_own("sum_cub", program.allocate(), program.allocate(), 256);
  folder.put("launches-1", input);
  program.capture = capture::read_launch_logs(folder.path());
  program.proposed();
}

}  // namespace warpmeter::fuzz
