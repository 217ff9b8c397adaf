#pragma once

#include <functional>
#include <string_view>

namespace milliard::votable {

class Attributes {
public:
    explicit Attributes(const char** pairs) : m_pairs(pairs) {}

    /// Empty if there is none of that name.
    std::string_view operator[](std::string_view name) const;

private:
    const char** m_pairs;
};

/// Gets the parts of a document, with the local names of its elements. An Error that it throws gains the line.
class XmlHandler {
public:
    virtual ~XmlHandler() = default;

    virtual void begin(std::string_view element, const Attributes& attributes) = 0;
    virtual void end(std::string_view element) = 0;
    /// In pieces of any length.
    virtual void text(std::string_view piece) = 0;
};

/// Loads nothing that the document refers to. `done` gets each part of `xml` that is no longer needed.
void parseXml(std::string_view xml, std::string_view name, XmlHandler& handler,
              const std::function<void(std::string_view)>& done = {});

} // namespace milliard::votable
