#include "core/remote/tap/vosi.h"

#include "core/base/text.h"
#include "core/remote/tap/xml_tree.h"

namespace milliard::remote {
namespace {

std::optional<std::int64_t> limitIn(const XmlNode& limit, std::string_view unit) {
    const std::optional<std::int64_t> number = numberIn<std::int64_t>(limit.text);
    return limit["@unit"].text == unit && number > 0 ? number : std::nullopt;
}

void addFunctions(const XmlNode& language, std::vector<std::string>& names) {
    for (const XmlNode* features : language.all("languageFeatures")) {
        if (lowered((*features)["@type"].text).ends_with("#features-udf")) {
            for (const XmlNode* feature : features->all("feature")) {
                std::string_view form = (*feature)["form"].text;
                names.emplace_back(trimmed(takeUntil(form, '(')));
            }
        }
    }
}

} // namespace

Capabilities readCapabilities(std::string_view xml) {
    const XmlNode root = readXmlTree(xml, "its capabilities", "capabilities", {"standardID", "unit", "type", "ivo-id"});
    Capabilities found;
    for (const XmlNode* capability : root.all("capability")) {
        const XmlNode& tap = *capability;
        if (!equalIgnoringCase(tap["@standardID"].text, "ivo://ivoa.net/std/TAP")) {
            continue;
        }
        found.defaultRows = limitIn(tap["outputLimit"]["default"], "row");
        found.mostRows = limitIn(tap["outputLimit"]["hard"], "row");
        found.uploadBytes = limitIn(tap["uploadLimit"]["hard"], "byte");
        found.uploadRows = limitIn(tap["uploadLimit"]["hard"], "row");
        for (const XmlNode* method : tap.all("uploadMethod")) {
            found.takesUploads |= lowered((*method)["@ivo-id"].text).ends_with("#upload-inline");
        }
        for (const XmlNode* format : tap.all("outputFormat")) {
            found.knowsBinary2 |= lowered((*format)["@ivo-id"].text).ends_with("#output-votable-binary2");
        }
        for (const XmlNode* language : tap.all("language")) {
            addFunctions(*language, found.functions);
        }
    }
    return found;
}

} // namespace milliard::remote
