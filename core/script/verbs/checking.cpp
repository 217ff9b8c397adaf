#include "core/script/line.h"

namespace milliard::script {

std::vector<Verb> checkingVerbs() {
    return {};
}

} // namespace milliard::script
