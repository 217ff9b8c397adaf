#include "core/node/xml_text.h"

#include <map>

namespace milliard::node {
namespace {

QString asQString(std::string_view text) {
    return QString::fromUtf8(text);
}

} // namespace

XmlText::XmlText(std::string_view root, std::initializer_list<std::string_view> prefixes,
                 const Attributes& attributes) {
    static const std::map<std::string_view, std::string_view> namespaces{
        {"avl", "http://www.ivoa.net/xml/VOSIAvailability/v1.0"},
        {"cap", "http://www.ivoa.net/xml/VOSICapabilities/v1.0"},
        {"cs", "http://www.ivoa.net/xml/ConeSearch/v1.0"},
        {"ri", "http://www.ivoa.net/xml/RegistryInterface/v1.0"},
        {"tab", "http://www.ivoa.net/xml/VOSITables/v1.0"},
        {"tr", "http://www.ivoa.net/xml/TAPRegExt/v1.0"},
        {"uws", "http://www.ivoa.net/xml/UWS/v1.0"},
        {"vs", "http://www.ivoa.net/xml/VODataService/v1.1"},
        {"xlink", "http://www.w3.org/1999/xlink"},
        {"xsi", "http://www.w3.org/2001/XMLSchema-instance"}};
    m_writer.setAutoFormatting(true);
    m_writer.setAutoFormattingIndent(1);
    m_writer.writeStartDocument();
    open(root, attributes);
    for (const std::string_view prefix : prefixes) {
        m_writer.writeAttribute("xmlns:" + asQString(prefix), asQString(namespaces.at(prefix)));
    }
}

XmlText& XmlText::open(std::string_view name, const Attributes& attributes) {
    m_writer.writeStartElement(asQString(name));
    for (const auto& [key, value] : attributes) {
        if (!value.empty()) {
            m_writer.writeAttribute(asQString(key), asQString(value));
        }
    }
    return *this;
}

XmlText& XmlText::close() {
    m_writer.writeEndElement();
    return *this;
}

XmlText& XmlText::leaf(std::string_view name, std::string_view text, const Attributes& attributes) {
    open(name, attributes);
    if (!text.empty()) {
        m_writer.writeCharacters(asQString(text));
    }
    return close();
}

XmlText& XmlText::leafUnlessEmpty(std::string_view name, std::string_view text) {
    return text.empty() ? *this : leaf(name, text);
}

Response XmlText::finish() {
    m_writer.writeEndDocument();
    return {m_bytes.toStdString(), "text/xml"};
}

} // namespace milliard::node
