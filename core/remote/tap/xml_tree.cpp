#include "core/remote/tap/xml_tree.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/formats/votable/xml.h"

#include <algorithm>

namespace milliard::remote {
namespace {

class TreeBuilder : public votable::XmlHandler {
public:
    TreeBuilder(std::string_view root, std::vector<std::string_view> attributes)
        : m_root(root), m_attributes(std::move(attributes)) {}

    XmlNode take() { return std::move(m_open.front().children.front()); }

    void begin(std::string_view element, const votable::Attributes& attributes) override {
        if (m_open.size() == 1 && element != m_root) {
            fail("it is {} and not <{}>",
                 equalIgnoringCase(element, "html") ? "a web page" : fmt::format("<{}>", element), m_root);
        }
        XmlNode& node = m_open.emplace_back(XmlNode{std::string(element)});
        for (const std::string_view name : m_attributes) {
            if (const std::string_view value = attributes[name]; !value.empty()) {
                node.children.push_back({fmt::format("@{}", name), std::string(value)});
            }
        }
    }

    void end(std::string_view /*element*/) override {
        XmlNode node = std::move(m_open.back());
        m_open.pop_back();
        node.text = std::string(trimmed(node.text));
        m_open.back().children.push_back(std::move(node));
    }

    void text(std::string_view piece) override { m_open.back().text += piece; }

private:
    std::string_view m_root;
    std::vector<std::string_view> m_attributes;
    std::vector<XmlNode> m_open{1};
};

} // namespace

const XmlNode& XmlNode::operator[](std::string_view child) const {
    static const XmlNode none;
    const auto found = std::ranges::find(children, child, &XmlNode::name);
    return found != children.end() ? *found : none;
}

std::vector<const XmlNode*> XmlNode::all(std::string_view child) const {
    std::vector<const XmlNode*> found;
    for (const XmlNode& node : children) {
        if (node.name == child) {
            found.push_back(&node);
        }
    }
    return found;
}

XmlNode readXmlTree(std::string_view xml, std::string_view what, std::string_view root,
                    std::initializer_list<std::string_view> attributes) {
    TreeBuilder builder(root, attributes);
    votable::parseXml(xml, what, builder);
    return builder.take();
}

} // namespace milliard::remote
