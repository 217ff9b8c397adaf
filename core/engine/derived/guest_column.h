#pragma once

#include "core/engine/derivation.h"

namespace milliard {

/// It holds nothing: each read looks up the rows' partners, and tests those. Throws Error.
void addGuestColumn(Table& host, const Guest& guest);

} // namespace milliard
