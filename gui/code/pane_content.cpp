#include "code/pane_content.hpp"

#include "explain/absence.hpp"
#include "explain/replay.hpp"
#include "sheets/code_profile.hpp"
#include "style/widgets.hpp"
#include "text/strings.hpp"

namespace warpmeter::gui {
namespace {

PaneContent code_of(const Variant& variant, const Point& point, const PaneSubject& subject) {
  const isa::Dialect dialect = subject.dialect;
  if (!variant.code && variant.error)
    return {.message = qs(in_quotes(variant.name) + " has no code. " + *variant.error)};
  // The variant's own code is of other values than these, which did not compile.
  if (point.error && point.digest.empty() && !point.build && !variant.builds.empty())
    return {.message = qs(*point.error)};
  if (!variant.code) return {.message = "This variant has not been compiled yet."};
  const Code& code = *variant.code_at(point, std::min(subject.launch, variant.listed_launches() - 1));
  if (dialect == isa::Dialect::ptx && code.ptx.empty())
    return {.message = "There is no PTX: this kernel came from its program as machine code."};
  if (dialect == isa::Dialect::sass && code.instructions.empty())
    return {.message = qs(code.sass_missing.value_or("The SASS has not been disassembled yet.") +
                          (code.ptx.empty() ? "" : " The PTX can still be shown."))};
  return {.code = &code};
}

PaneContent compiled_only(const PaneSubject& subject, const OtherArchitectures::Answer& answer) {
  if (!answer.result) return {.message = answer.error.isEmpty() ? "Compiling for " + subject.arch + "…" : answer.error};
  const auto& variants = answer.result->variants;
  const auto found = std::ranges::find(variants, subject.variant, &Variant::key);
  if (found == variants.end()) return {.message = "This variant was not compiled for " + subject.arch + "."};
  PaneContent content = code_of(*found, {}, subject);
  if (!content.code) return content;
  const QString built = qs(content.code->arch);
  content.note = built == subject.arch
                     ? "No counts for " + built + ": that code was compiled, not run."
                     : "This variant names its own architecture, so it is still built for " + built + ".";
  return content;
}

}  // namespace

PaneContent content_of(const PaneSubject& subject, const Result& result, const explain::Row& row,
                       OtherArchitectures& others) {
  const auto& own = row.code();
  if (!subject.arch.isEmpty() && (!own || qs(own->arch) != subject.arch)) {
    if (own && explain::is_prebuilt(*own))
      return {.message = "This kernel has no source to compile for " + subject.arch + "."};
    return compiled_only(subject, others.need(subject.arch));
  }
  if (!own && explain::is_not_replayed(*row.point)) return {.message = qs(explain::why_not_timed(row))};
  PaneContent content = code_of(*row.variant, *row.point, subject);
  if (!content.code) return content;
  content.point = &row.point->launch(subject.launch);
  const auto& executed = subject.dialect == isa::Dialect::ptx ? content.point->ptx_executed : content.point->executed;
  if (!executed || executed->instructions.empty())
    content.note = qs(sheets::why_no_counts(result, *row.point, subject.dialect));
  else if (content.point->stalls && content.point->stalls->empty())
    content.note = "A kernel ended before any stall sample was taken. Give it more work.";
  else
    content.note = qs(explain::why_no_lines(*row.variant, *content.code));
  return content;
}

}  // namespace warpmeter::gui
