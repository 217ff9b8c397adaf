#include "core/node/http/messages.h"

#include "core/base/text.h"
#include "core/node/settings.h"

#include <QByteArray>

#include <fmt/ranges.h>

#include <algorithm>

namespace milliard::node {

void checkParameterSize(std::uint64_t bytes) {
    if (bytes > HttpSettings::parameterBytes) {
        refuse(413, "the parameters are longer than the limit of {} bytes", withCommas(HttpSettings::parameterBytes));
    }
}

void checkUploadSize(std::uint64_t bytes, std::uint64_t limit) {
    if (bytes > limit) {
        refuse(413, "the upload is larger than the limit of {} bytes", withCommas(static_cast<std::int64_t>(limit)));
    }
}

std::optional<std::string> Form::find(const std::string& name) const {
    const std::vector<std::string> values = all(name);
    if (std::ranges::adjacent_find(values, std::not_equal_to()) != values.end()) {
        refuse(400, "{} is given more than once", name);
    }
    return values.empty() ? std::nullopt : std::optional(values[0]);
}

std::vector<std::string> Form::all(const std::string& name) const {
    std::vector<std::string> values;
    for (auto [next, end] = parameters.equal_range(name); next != end; ++next) {
        values.push_back(next->second);
    }
    return values;
}

void Form::addEncoded(std::string_view text) {
    const auto decoded = [](std::string_view part) {
        return QByteArray::fromPercentEncoding(QByteArrayView(part).toByteArray().replace('+', ' ')).toStdString();
    };
    // One too many is enough for checkSize().
    while (!text.empty() && parameters.size() <= HttpSettings::parameters) {
        std::string_view value = takeUntil(text, '&');
        if (const std::string_view name = takeUntil(value, '='); !name.empty()) {
            parameters.emplace(uppered(decoded(name)), decoded(value));
        }
    }
}

void Form::checkSize(std::uint64_t uploadBytes) const {
    std::size_t text = 0;
    std::uint64_t uploaded = 0;
    for (const auto& [name, value] : parameters) {
        text += name.size() + value.size();
    }
    for (const auto& [name, file] : files) {
        text += name.size();
        uploaded += file->bytes().size();
    }
    if (parameters.size() + files.size() > HttpSettings::parameters) {
        refuse(413, "there are more parameters than the limit of {}", HttpSettings::parameters);
    }
    checkParameterSize(text);
    checkUploadSize(uploaded, uploadBytes);
}

void Request::allow(std::initializer_list<std::string_view> methods) const {
    if (std::ranges::find(methods, method) == methods.end()) {
        refuse(405, "this takes only {}", fmt::join(methods, " and "));
    }
}

} // namespace milliard::node
