#include "core/script/line.h"

namespace milliard::script {

std::vector<Verb> rankingVerbs() {
    return {};
}

} // namespace milliard::script
