#pragma once

#include "worker/planning.hpp"

namespace warpmeter::worker {

/// What finding a request's code needs. All of it outlives the request's preparation.
struct CodeSource {
  Resources* resources;
  const protocol::Request* request;
  OpenCapture* capture;  ///< May be null.
  std::string arch;
  const Link* link;
};

bool is_skipped(const VariantSpec& spec, const RunOptions& options);

/// Gives each variant its code: compiled, or where it replays launches and has not been edited, the program's own.
/// With no variants, each kernel of the source becomes one. Throws InputError.
std::vector<Planned> find_code(const CodeSource& source, const std::vector<VariantSpec>& variants);

/// Starts the compiles of those that are specialised, and does not wait.
void compile_ahead(const CodeSource& source, std::vector<VariantSpec> variants);

/// The code of each of its launches.
std::vector<CodePtr> codes_of(const Planned& planned);

}  // namespace warpmeter::worker
