#pragma once

#include "plan/buffers.hpp"
#include "worker/open_capture.hpp"
#include "worker/resources.hpp"

/// The contents that fills read from the worker's disk: the client's input files, and captured memory.
namespace warpmeter::worker {

/// Answers with the digests of the request's input files that are not here yet.
void consider_offer(const protocol::Request& request, const Link& link);
void accept_upload(const protocol::Request& request);

/// It refers to the request.
plan::ContentFinder content_finder(const protocol::Request& request, const OpenCapture* capture);

}  // namespace warpmeter::worker
