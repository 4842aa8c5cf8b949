#pragma once

#include <string>

#include "model/bundle.hpp"
#include "model/tuning.hpp"

/// What searches have measured, kept in the user's cache folder so that another can go on from there.
namespace warpmeter {

struct KeptTuning {
  std::string machine;  ///< The GPU and the versions that measured it.
  Tuning tuning;
};

/// A digest of all that decides a configuration's scores, apart from the machine. `others` is the rest of that.
std::string tuning_key(const Bundle& experiment, RunOptions options, const std::vector<std::string>& others);

/// Nothing where there is none, or it is damaged.
std::optional<KeptTuning> load_tuning(const std::string& key, std::size_t points);
/// A cache that cannot be written only costs the next search its time.
void save_tuning(const std::string& key, const KeptTuning& kept);

}  // namespace warpmeter
