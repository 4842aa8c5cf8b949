#include "worker/cut_variant.hpp"

#include <algorithm>

#include "cuts/timeline.hpp"
#include "os/errors.hpp"

namespace warpmeter::worker {
namespace {

std::vector<const CodeObject*> objects_of(const PreparedVariant& prepared) {
  std::vector<const CodeObject*> objects(prepared.code.size());
  std::ranges::transform(prepared.code, objects.begin(), [](const LaunchCode& each) { return each.object.get(); });
  return objects;
}

template <class Element>
std::vector<Element> read_variable(const LoadedJob& loaded, std::string_view name, std::size_t count) {
  std::vector<Element> elements(count);
  measure::check(measure::cu().cuMemcpyDtoH(elements.data(), loaded.kernel.address_of(std::string(name)),
                                            count * sizeof(Element)));
  return elements;
}

std::vector<Executions> counts_of(const LoadedJob& loaded, const ptx::ProbedPtx& probed) {
  return probed.executions(read_variable<std::uint64_t>(loaded, ptx::ProbedPtx::variable, probed.words()));
}

/// These compute what the kernel does.
bool keeps_values(CutKind kind) {
  return kind == CutKind::spills || kind == CutKind::more_warps || kind == CutKind::fewer_warps ||
         kind == CutKind::block_order;
}

}  // namespace

std::vector<std::string> kernels_of(const Launches& launches) {
  std::set<std::string> symbols;
  for (const Launch& launch : launches) symbols.insert(launch.kernel);
  return {symbols.begin(), symbols.end()};
}

std::string CutVariant::obstacle(std::span<const LaunchCode> code) {
  const compile::ModulePtr& module = code.front().module;
  for (const LaunchCode& each : code) {
    if (!each.module || each.code->ptx.empty()) return "It has no PTX to cut.";
    if (each.module != module) return "Its launches come from several sources.";
    if (each.code->mentions("vprintf")) return "It prints. Remove the printf.";
  }
  return module->unit().flags.debug ? "It is a debug build. Leave out -G." : "";
}

CutVariant::CutVariant(const measure::JobContext& context, std::size_t variant, const PreparedVariant& prepared)
    : context_(context),
      index_(variant),
      prepared_(&prepared),
      original_(context, variant, objects_of(prepared), prepared.launches.front()),
      kernels_(kernels_of(prepared.launches.front())),
      program_(prepared.code.front().module->translation().ptx, prepared.code.front().module->functions(), kernels_),
      tracer_(cuts::watches_for(program_)),
      survey_{.program = &program_,
              .device = context.device,
              .launches = prepared.launches.front(),
              .counted = prepared.counted_accesses} {
  for (const LaunchCode& each : prepared.code) survey_.codes.push_back(each.code);
  original_.job.warm_up();
}

std::string CutVariant::assemble(const ptx::Statements& module, std::uint32_t registers) const {
  return prepared_->code.front().module->assemble(
      {ptx::print(module), kernels_, registers != 0 ? registers : cuts::register_room(survey_)});
}

std::pair<ptx::ProbedPtx, std::string> CutVariant::counting_copy(ptx::Statements module) const {
  std::vector<Code> codes(survey_.codes.size());
  std::ranges::transform(survey_.codes, codes.begin(), [](const CodePtr& code) { return *code; });
  ptx::ProbedPtx probed(std::move(module), codes);
  std::string cubin = prepared_->code.front().module->assemble({probed.text(), kernels_, cuts::register_room(survey_)});
  return {std::move(probed), std::move(cubin)};
}

std::unique_ptr<LoadedJob> CutVariant::launched(std::string cubin, const cuts::Cut& cut) const {
  const CodeObject object{std::move(cubin), prepared_->code.front().object->kernels};
  Launches launches = survey_.launches;
  for (Launch& launch : launches) {
    launch.shape.shared_bytes += cut.more_shared_bytes;
    if (cut.blocks != 0) launch.shape.grid[0] = cut.blocks;
  }
  auto loaded = std::make_unique<LoadedJob>(context_, index_, std::vector(launches.size(), &object), launches);
  loaded->job.warm_up();
  return loaded;
}

void CutVariant::start_survey() {
  surveying_ = std::async(std::launch::async, [this] { return counting_copy(tracer_.traced(program_)); });
  reassembled_ = std::async(std::launch::async, [this] { return assemble(program_.module()); });
  const double blocks = volume(survey_.launches.front().shape.grid);
  if (survey_.launches.size() > 1 || blocks > cuts::most_timed_blocks) return;
  timing_blocks_ = std::async(std::launch::async, [this, blocks] {
    return assemble(ptx::with_block_spans(program_, static_cast<std::uint64_t>(blocks)));
  });
}

void CutVariant::finish_survey(std::span<const double> rivals_warps, double timer_step_ns) {
  auto [probed, cubin] = surveying_.get();
  surveyed_ = launched(std::move(cubin));
  survey_.counts = counts_of(*surveyed_, probed);
  survey_.traces = tracer_.read(read_variable<std::uint64_t>(*surveyed_, ptx::Tracer::variable, tracer_.words()));
  for (const measure::Job::Binding& binding : surveyed_->job.bindings()) {
    const BufferPlan& plan = binding.buffer->plan();
    survey_.buffers.push_back({plan.name, {binding.buffer->address(), plan.bytes()}, binding.written});
  }
  plan_ = cuts::plan_cuts(survey_, rivals_warps);
  control_ = launched(reassembled_.get());
  if (!timing_blocks_.valid()) return;
  const std::unique_ptr<LoadedJob> timed = launched(timing_blocks_.get());
  timed->job.prepare();
  timed->job.launch();
  const auto blocks = static_cast<std::size_t>(volume(survey_.launches.front().shape.grid));
  plan_.study.blocks = cuts::block_times(read_variable<ptx::BlockSpan>(*timed, ptx::block_spans_variable, blocks),
                                         context_.device->sm_count, timer_step_ns);
}

CutVariant::Attempt CutVariant::start(const Selection& selection) const {
  Attempt attempt{{selection}, cuts::stacked(plan_, selection)};
  for (const std::uint32_t index : selection) {
    const CutKind kind = plan_.study.suspects[index].kind;
    if (!sound_.contains(index) && !keeps_values(kind)) attempt.untried.push_back(kind);
  }
  attempt.timed = std::async(std::launch::async, [this, cut = attempt.cut]() -> std::pair<std::string, std::string> {
    if (cut.rewrites.empty() && cut.registers == 0) return {reassembled_.get(), ""};
    const ptx::CutProgram program = ptx::apply_cuts(program_, cut.rewrites, cut.registers != 0);
    const std::string loss = cuts::why_work_is_lost(survey_, program.orphans);
    return {loss.empty() ? assemble(program.module, cut.registers) : "", loss};
  });
  if (attempt.untried.empty()) return attempt;
  attempt.counted = std::async(std::launch::async, [this, cut = attempt.cut] {
    return counting_copy(ptx::apply_cuts(program_, cut.rewrites, false).module);
  });
  return attempt;
}

void CutVariant::discarding_on_failure(Attempt& attempt, const std::function<void()>& work) try {
  work();
} catch (const measure::LaunchFailure& failure) {
  if (failure.severity() == measure::Severity::fatal) throw;
  attempt.run.discarded =
      failure.severity() == measure::Severity::illegal ? "it cannot be launched" : "it wrote outside a buffer";
  strayed_ = true;
  repair_buffers();
} catch (const SetupError& error) {
  attempt.run.discarded = error.what();
}

void CutVariant::load(Attempt& attempt) {
  discarding_on_failure(attempt, [&] {
    auto [cubin, loss] = attempt.timed.get();
    attempt.run.discarded = std::move(loss);
    if (!cubin.empty()) attempt.loaded = launched(std::move(cubin), attempt.cut);
  });
}

void CutVariant::verify(Attempt& attempt) {
  if (!attempt.counted.valid()) return;
  discarding_on_failure(attempt, [&] {
    auto [probed, cubin] = attempt.counted.get();
    attempt.run.discarded =
        cuts::why_other_work(survey_, attempt.cut, counts_of(*launched(std::move(cubin), attempt.cut), probed));
  });
  if (attempt.run.discarded.empty()) sound_.insert(attempt.run.cut.begin(), attempt.run.cut.end());
}

void CutVariant::repair_buffers() const {
  for (const measure::Job::Binding& binding : original_.job.bindings()) binding.buffer->repair();
}

}  // namespace warpmeter::worker
