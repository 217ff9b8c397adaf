#include "core/script/line.h"

namespace milliard::script {

std::vector<Verb> learningVerbs() {
    return {};
}

} // namespace milliard::script
