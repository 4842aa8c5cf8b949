#include "formats/tuning_file.hpp"

#include "formats/figure_style.hpp"
#include "formats/json.hpp"
#include "formats/result_check.hpp"
#include "os/content_store.hpp"
#include "os/errors.hpp"
#include "os/files.hpp"

namespace warpmeter {
namespace {

os::ContentStore tuning_store() {
  return os::ContentStore(os::ContentStore::usual_folder().replace_filename("tunings"));
}

}  // namespace

std::string tuning_key(const Bundle& experiment, RunOptions options, const std::vector<std::string>& others) {
  options.counters = options.cuts = options.stalls = false;
  options.extra_metrics.clear();
  return os::digest_of(
      dump({{"experiment", without_figure_style(experiment)}, {"options", options}, {"others", others}}));
}

std::optional<KeptTuning> load_tuning(const std::string& key, std::size_t points) try {
  const Json json = Json::parse(os::read_file(tuning_store().find(key).value()));
  KeptTuning kept{json.at("machine").get<std::string>(), json.at("tuning").get<Tuning>()};
  check_tuning(kept.tuning, points);
  return kept;
} catch (const std::exception&) {
  return std::nullopt;
}

void save_tuning(const std::string& key, const KeptTuning& kept) try {
  tuning_store().trim(256 * os::mebibyte);
  tuning_store().put(key, dump({{"machine", kept.machine}, {"tuning", kept.tuning}}));
} catch (const InputError&) {
  return;
}

}  // namespace warpmeter
