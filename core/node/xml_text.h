#pragma once

#include "core/node/http/messages.h"

#include <QXmlStreamWriter>

namespace milliard::node {

/// An XML document in the making. Whatever text it is given stays text.
class XmlText {
public:
    /// One with an empty value is left out.
    using Attributes = std::vector<std::pair<std::string, std::string>>;

    /// `prefixes` are those of the namespaces that it uses, such as "xsi".
    XmlText(std::string_view root, std::initializer_list<std::string_view> prefixes, const Attributes& attributes = {});

    XmlText& open(std::string_view name, const Attributes& attributes = {});
    XmlText& close();
    XmlText& leaf(std::string_view name, std::string_view text, const Attributes& attributes = {});
    XmlText& leafUnlessEmpty(std::string_view name, std::string_view text);

    /// Closes all that is open.
    Response finish();

private:
    QByteArray m_bytes;
    QXmlStreamWriter m_writer{&m_bytes};
};

} // namespace milliard::node
