#pragma once

#include "core/node/catalogue.h"
#include "core/node/http/messages.h"
#include "core/node/settings.h"

namespace milliard::node {

class XmlText;

/// What a node says of itself: its VOSI documents, its registry record and its front page.
struct Descriptions {
    const Catalogue& catalogue;
    const TapSettings& tap;
    const HttpSettings& http;
    /// When it started, in ISO 8601.
    const std::string& since;
    /// Its URL, as the client knows it.
    const std::string& root;

    Response capabilities() const;
    Response availability() const;
    Response tables(bool withColumns) const;
    static Response table(const PublishedTable& table);
    Response registryRecord() const;
    Response frontPage() const;

private:
    void putInterface(XmlText& xml, const std::string& path, const std::string& use,
                      const std::string& version = {}) const;
    void putCapabilities(XmlText& xml) const;
    void putSchemas(XmlText& xml, bool withColumns) const;
};

} // namespace milliard::node
