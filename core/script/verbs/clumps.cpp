#include "core/script/line.h"

namespace milliard::script {

std::vector<Verb> clumpVerbs() {
    return {};
}

} // namespace milliard::script
