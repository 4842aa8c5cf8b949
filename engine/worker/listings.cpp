#include "worker/listings.hpp"

#include <algorithm>
#include <utility>

#include "os/futures.hpp"
#include "os/trace.hpp"

namespace warpmeter::worker {

Listings::Listings(const Preparation& preparation, const Link& link)
    : preparation_(&preparation), link_(&link), builds_started_(preparation.variants.size()) {
  for (const PreparedVariant& variant : preparation.variants) start(variant.code);
}

void Listings::start_new() {
  for (std::size_t i = 0; i < builds_started_.size(); ++i) {
    const auto& builds = preparation_->variants[i].builds;
    for (std::size_t& next = builds_started_[i]; next < builds.size(); ++next) start(builds[next]);
  }
}

void Listings::start(const std::vector<LaunchCode>& code) {
  if (preparation_->result.options.depth != Depth::full) return;
  for (const LaunchCode& each : code) {
    if (!each.module || std::ranges::count(pending_, each.module) > 0) continue;
    static_cast<void>(each.module->disassembly());
    pending_.push_back(each.module);
  }
}

void Listings::send_ready() {
  std::erase_if(pending_, [this](const compile::ModulePtr& module) {
    const bool ready = os::is_ready(module->disassembly());
    if (ready) send(*module);
    return ready;
  });
}

std::vector<CodePtr> Listings::wait_for(protocol::Cell cell) {
  std::vector<CodePtr> codes;
  for (const LaunchCode& each : preparation_->variants[cell.variant].code_at(cell.point)) {
    if (std::erase(pending_, each.module) > 0) send(*each.module);
    codes.push_back(each.module
                        ? listed_.at(each.code)
                        : std::make_shared<const Code>(Code{.sass_missing = "Its code has not been disassembled."}));
  }
  return codes;
}

void Listings::send_all() {
  for (const compile::ModulePtr& module : std::exchange(pending_, {})) send(*module);
}

void Listings::send(const compile::Module& module) {
  const os::Span span("waiting for nvdisasm");
  const std::shared_future<compile::Disassembly> disassembly = module.disassembly();
  link_->wait_for(disassembly);

  std::map<CodePtr, std::vector<protocol::Holder>> holders;
  for (std::size_t i = 0; i < preparation_->variants.size(); ++i) {
    const PreparedVariant& variant = preparation_->variants[i];
    const auto add = [&](const std::vector<LaunchCode>& code, std::optional<std::size_t> build) {
      for (std::size_t k = 0; k < code.size(); ++k) {
        if (code[k].module.get() == &module) holders[code[k].code].push_back({i, k, build});
      }
    };
    add(variant.code, std::nullopt);
    for (std::size_t build = 0; build < variant.builds.size(); ++build) add(variant.builds[build], build);
  }
  for (const auto& [bare, variants] : holders) {
    Code code = *bare;
    code.instructions = compile::instructions_of(disassembly.get().listing, code.symbol);
    code.sass_missing = disassembly.get().missing;
    if (code.instructions.empty() && !code.sass_missing)
      code.sass_missing = "nvdisasm's listing could not be read. Use the nvdisasm of CUDA 12 or 13.";
    link_->send(protocol::Disassembled{variants, code.instructions, code.sass_missing});
    listed_[bare] = std::make_shared<const Code>(std::move(code));
  }
}

}  // namespace warpmeter::worker
