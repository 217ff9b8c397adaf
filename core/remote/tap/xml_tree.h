#pragma once

#include <string>
#include <vector>

namespace milliard::remote {

/// An element of a small document, by local names.
struct XmlNode {
    std::string name;
    /// Its own, without padding.
    std::string text;
    /// Its attributes come first, named with an @.
    std::vector<XmlNode> children;

    /// The first of that name, or an empty one.
    const XmlNode& operator[](std::string_view child) const;
    std::vector<const XmlNode*> all(std::string_view child) const;
};

/// Only the attributes named are kept. Throws Error unless the outermost element is `root`.
XmlNode readXmlTree(std::string_view xml, std::string_view what, std::string_view root,
                    std::initializer_list<std::string_view> attributes = {});

} // namespace milliard::remote
