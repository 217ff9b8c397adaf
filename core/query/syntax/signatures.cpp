#include "core/query/syntax/signatures.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>

namespace milliard::adql {
namespace {

constexpr auto signatures = std::to_array<Signature>({
    {"ABS", "n", Sort::Number, "x", "abs"},
    {"ACOS", "n", Sort::Number, "x", "acos"},
    {"AREA", "g", Sort::Number, "shape"},
    {"ASIN", "n", Sort::Number, "x", "asin"},
    {"ATAN", "n", Sort::Number, "x", "atan"},
    {"ATAN2", "nn", Sort::Number, "y, x", "atan2"},
    {"BOX", "snnnn|gnn", Sort::Geometry, "ra, dec, width, height"},
    {"CEILING", "n", Sort::Number, "x", "ceil"},
    {"CENTROID", "g", Sort::Geometry, "shape"},
    {"CIRCLE", "snnn|gn", Sort::Geometry, "ra, dec, radius"},
    {"COALESCE", "v*v", Sort::Unknown, "a, b, …"},
    {"CONTAINS", "gg", Sort::Number, "inner shape, outer shape"},
    {"COORD1", "g", Sort::Number, "point"},
    {"COORD2", "g", Sort::Number, "point"},
    {"COORDSYS", "g", Sort::Text, "shape"},
    {"COS", "n", Sort::Number, "x", "cos"},
    {"COT", "n", Sort::Number, "x"},
    {"DEGREES", "n", Sort::Number, "x", "degrees"},
    {"DISTANCE", "gg|nnnn", Sort::Number, "ra1, dec1, ra2, dec2"},
    {"EXP", "n", Sort::Number, "x", "exp"},
    {"FLOOR", "n", Sort::Number, "x", "floor"},
    {"INTERSECTS", "gg", Sort::Number, "shape, shape"},
    {"IN_UNIT", "nt", Sort::Number, "column, 'unit'"},
    {"IVO_HEALPIX_INDEX", "nnn|ng", Sort::Number, "order, ra, dec"},
    {"LOG", "n", Sort::Number, "x", "ln"},
    {"LOG10", "n", Sort::Number, "x", "log10"},
    {"LOWER", "t", Sort::Text, "text", "lower"},
    {"MOD", "nn", Sort::Number, "x, y", "fmod"},
    {"PI", "", Sort::Number, "", "pi"},
    {"POINT", "snn", Sort::Geometry, "ra, dec"},
    {"POLYGON", "snnnnnn*nn|ggg*g", Sort::Geometry, "ra1, dec1, ra2, dec2, ra3, dec3, …"},
    {"POWER", "nn", Sort::Number, "x, y", "pow"},
    {"RADIANS", "n", Sort::Number, "x", "radians"},
    {"RAND", "|n", Sort::Number, "seed"},
    {"REGION", "t", Sort::Geometry, "'CIRCLE ICRS ra dec radius'"},
    {"ROUND", "n|nn", Sort::Number, "x, decimals", "round_to"},
    {"SIN", "n", Sort::Number, "x", "sin"},
    {"SQRT", "n", Sort::Number, "x", "sqrt"},
    {"TAN", "n", Sort::Number, "x", "tan"},
    {"TRUNCATE", "n|nn", Sort::Number, "x, decimals", "truncate"},
    {"UPPER", "t", Sort::Text, "text", "upper"},
});

bool fitsForm(std::span<const Term> arguments, std::string_view form) {
    const std::string_view head = takeUntil(form, '*');
    if (arguments.size() != head.size() &&
        (arguments.size() < head.size() || form.empty() || (arguments.size() - head.size()) % form.size() != 0)) {
        return false;
    }
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const char letter = index < head.size() ? head[index] : form[(index - head.size()) % form.size()];
        if (!suits(arguments[index].sort, static_cast<Sort>(std::string_view("vntg").find(letter)))) {
            return false;
        }
    }
    return true;
}

bool fitsAnyForm(std::span<const Term> arguments, std::string_view forms) {
    forms.remove_prefix(forms.starts_with('s') ? 1 : 0);
    bool fits = fitsForm(arguments, takeUntil(forms, '|'));
    while (!fits && !forms.empty()) {
        fits = fitsForm(arguments, takeUntil(forms, '|'));
    }
    return fits;
}

} // namespace

bool Signature::hasSystem(std::span<const Term> arguments) const {
    if (!forms.starts_with('s') || arguments.empty()) {
        return false;
    }
    const bool isNull = arguments[0].kind == Term::Kind::Literal && arguments[0].value == Value();
    return arguments[0].sort == Sort::Text || (isNull && fitsAnyForm(arguments.subspan(1), forms));
}

bool Signature::accepts(std::span<const Term> arguments) const {
    return fitsAnyForm(arguments.subspan(hasSystem(arguments) ? 1 : 0), forms);
}

std::span<const Signature> allSignatures() {
    return signatures;
}

const Signature* findSignature(std::string_view name) {
    const auto* found = std::ranges::find(signatures, name, &Signature::name);
    return found == signatures.end() ? nullptr : found;
}

} // namespace milliard::adql
