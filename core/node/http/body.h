#pragma once

#include "core/node/http/connection.h"
#include "core/node/http/messages.h"

namespace milliard::node {

/// Adds what a POST holds to `form`. Its files go to the disk, under no name. Throws Refusal as soon as a limit is
/// passed, and Error.
void readBody(const httplib::Request& request, const httplib::ContentReader& reader, Connection& connection,
              std::uint64_t uploadBytes, Form& form);

/// For a body that is no form. Throws Refusal.
std::string readBytes(const httplib::Request& request, const httplib::ContentReader& reader, Connection& connection,
                      std::size_t mostBytes);

} // namespace milliard::node
