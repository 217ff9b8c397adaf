#pragma once

#include <string>

// Secrets belong to a scheme, a host and a port, and go to no other. For any thread.
namespace milliard::net {

struct Credentials {
    /// Without one, the secret is a bearer token.
    std::string user;
    std::string secret;
};

/// Keeps them in memory until the program ends; an empty secret forgets them. Throws Error.
void signIn(const std::string& url, const Credentials& credentials);

/// The value of the Authorization header, from signIn() or else from the user's file of credentials. Empty if there is
/// none. Throws Error.
std::string authorisationFor(const std::string& url);

} // namespace milliard::net
