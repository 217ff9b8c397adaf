#include "core/node/descriptions.h"

#include "core/base/text.h"
#include "core/node/results.h"
#include "core/node/xml_text.h"
#include "core/query/syntax/tokens.h"

namespace milliard::node {
namespace {

const std::string standards = "ivo://ivoa.net/std/";

void putLanguage(XmlText& xml) {
    // REGION is left out, since it takes only some of what the standard allows, and COALESCE, whose key
    // older validators take for an error.
    static const std::vector<std::pair<std::string, std::vector<std::string_view>>> features{
        {"udf", {"ivo_healpix_index(hpxOrder INTEGER, long REAL, lat REAL) -> BIGINT"}},
        {"adqlgeo",
         {"AREA", "BOX", "CENTROID", "CIRCLE", "CONTAINS", "COORD1", "COORD2", "COORDSYS", "DISTANCE", "INTERSECTS",
          "POINT", "POLYGON"}},
        {"adql-string", {"LOWER", "UPPER", "ILIKE"}},
        {"adql-sets", {"UNION", "EXCEPT", "INTERSECT"}},
        {"adql-common-table", {"WITH"}},
        {"adql-type", {"CAST"}},
        {"adql-unit", {"IN_UNIT"}},
        {"adql-offset", {"OFFSET"}}};
    xml.open("language").leaf("name", "ADQL");
    for (const std::string version : {"2.0", "2.1"}) {
        xml.leaf("version", version, {{"ivo-id", fmt::format("{}ADQL#v{}", standards, version)}});
    }
    for (const auto& [type, forms] : features) {
        xml.open("languageFeatures", {{"type", fmt::format("{}TAPRegExt#features-{}", standards, type)}});
        for (const std::string_view form : forms) {
            xml.open("feature").leaf("form", form).close();
        }
        xml.close();
    }
    xml.close();
}

/// A client can only lower any of them.
void putLimit(XmlText& xml, std::string_view name, std::int64_t limit, const std::string& unit = {}) {
    xml.open(name);
    for (const std::string_view kind : {"default", "hard"}) {
        xml.leaf(kind, std::to_string(limit), {{"unit", unit}});
    }
    xml.close();
}

void putTable(XmlText& xml, const PublishedTable& table, bool withColumns) {
    xml.leaf("name", table.adqlName()).leafUnlessEmpty("description", table.state.info().description);
    xml.leaf("nrows", std::to_string(table.state.info().rows));
    if (!withColumns) {
        return;
    }
    for (const PublishedColumn& column : table.columns) {
        xml.open("column", {{"std", table.isOfTapSchema() ? "true" : ""}})
            .leaf("name", adql::delimited(column.info.name))
            .leafUnlessEmpty("description", column.info.description)
            .leafUnlessEmpty("unit", column.info.unit)
            .leafUnlessEmpty("ucd", column.info.ucd)
            .leaf("dataType", column.datatype,
                  {{"xsi:type", "vs:VOTableType"}, {"arraysize", column.arraysize}, {"extendedType", column.xtype}})
            .leafUnlessEmpty("flag", column.isIndexed ? "indexed" : "")
            .leaf("flag", "principal")
            .close();
    }
    for (const ForeignKey& key : table.keys) {
        xml.open("foreignKey").leaf("targetTable", key.targetTable);
        xml.open("fkColumn").leaf("fromColumn", key.column).leaf("targetColumn", key.targetColumn).close().close();
    }
}

} // namespace

void Descriptions::putInterface(XmlText& xml, const std::string& path, const std::string& use,
                                const std::string& version) const {
    xml.open("interface", {{"xsi:type", "vs:ParamHTTP"}, {"role", "std"}, {"version", version}})
        .leaf("accessURL", root + path, {{"use", use}});
    if (!http.token.empty()) {
        xml.leaf("securityMethod", "", {{"standardID", "ivo://ivoa.net/sso#BasicAA"}});
    }
    xml.close();
}

void Descriptions::putCapabilities(XmlText& xml) const {
    xml.open("capability", {{"standardID", standards + "TAP"}, {"xsi:type", "tr:TableAccess"}});
    putInterface(xml, "/tap", "base", "1.1");
    putLanguage(xml);
    for (const ResultFormat& format : resultFormats()) {
        xml.open("outputFormat",
                 {{"ivo-id", format.key.empty() ? "" : fmt::format("{}TAPRegExt#{}", standards, format.key)}});
        xml.leaf("mime", format.mime).leaf("alias", format.alias).close();
    }
    if (http.uploadBytes > 0) {
        xml.leaf("uploadMethod", "", {{"ivo-id", standards + "TAPRegExt#upload-inline"}});
        // taplint holds that no service may offer the one without the other. We take only our own results' URLs.
        xml.leaf("uploadMethod", "", {{"ivo-id", standards + "TAPRegExt#upload-http"}});
    }
    putLimit(xml, "retentionPeriod", TapSettings::secondsKept);
    putLimit(xml, "executionDuration", tap.asyncSeconds);
    putLimit(xml, "outputLimit", tap.rows, "row");
    if (http.uploadBytes > 0) {
        putLimit(xml, "uploadLimit", static_cast<std::int64_t>(http.uploadBytes), "byte");
    }
    xml.close();

    for (const std::string part : {"capabilities", "availability", "tables"}) {
        xml.open("capability",
                 {{"standardID", fmt::format("{}VOSI#{}{}", standards, part, part == "tables" ? "-1.1" : "")}});
        putInterface(xml, "/tap/" + part, part == "tables" ? "base" : "full");
        xml.close();
    }
}

void Descriptions::putSchemas(XmlText& xml, bool withColumns) const {
    for (const std::string& schema : schemasOf(catalogue.tables())) {
        xml.open("schema").leaf("name", schema);
        for (const PublishedTable& table : catalogue.tables()) {
            if (table.schema() == schema) {
                putTable(xml.open("table"), table, withColumns);
                xml.close();
            }
        }
        xml.close();
    }
}

Response Descriptions::capabilities() const {
    XmlText xml("cap:capabilities", {"cap", "tr", "vs", "xsi"});
    putCapabilities(xml);
    return xml.finish();
}

Response Descriptions::availability() const {
    return XmlText("avl:availability", {"avl"}).leaf("avl:available", "true").leaf("avl:upSince", since).finish();
}

Response Descriptions::tables(bool withColumns) const {
    XmlText xml("tab:tableset", {"tab", "vs", "xsi"});
    putSchemas(xml, withColumns);
    return xml.finish();
}

Response Descriptions::table(const PublishedTable& table) {
    XmlText xml("tab:table", {"tab", "vs", "xsi"});
    putTable(xml, table, true);
    return xml.finish();
}

Response Descriptions::registryRecord() const {
    XmlText xml("ri:Resource", {"ri", "cs", "tr", "vs", "xsi"},
                {{"xsi:type", "vs:CatalogService"}, {"created", since}, {"updated", since}, {"status", "active"}});
    xml.leaf("title", tap.title).leaf("identifier", tap.ivoid);
    xml.open("curation").leaf("publisher", tap.publisher).open("contact").leaf("name", tap.publisher).close().close();
    xml.open("content").leaf("subject", "catalogs").leaf("description", tap.title + " offers tables over TAP.");
    xml.leaf("referenceURL", root + "/").leaf("type", "Catalog").close();
    putCapabilities(xml);
    for (const PublishedTable& table : catalogue.tables()) {
        if (table.position) {
            xml.open("capability", {{"standardID", standards + "ConeSearch"}, {"xsi:type", "cs:ConeSearch"}});
            xml.leaf("description", "Cone search in " + table.adqlName());
            putInterface(xml, "/cone/" + table.urlName() + "?", "base");
            xml.leaf("maxSR", "180").leaf("maxRecords", std::to_string(tap.rows)).leaf("verbosity", "true").close();
        }
    }
    if (catalogue.coverage()) {
        xml.open("coverage").leaf("spatial", catalogue.coverage()->text());
        xml.leaf("footprint", root + "/footprint", {{"ivo-id", standards + "moc"}}).close();
    }
    putSchemas(xml.open("tableset"), true);
    return xml.finish();
}

Response Descriptions::frontPage() const {
    std::string text = fmt::format("{0}\n\nTAP: {1}/tap\nRegistry record: {1}/registry\n", tap.title, root);
    for (const PublishedTable& table : catalogue.tables()) {
        if (!table.isOfTapSchema()) {
            text += fmt::format("\n{}, {} rows\n", table.adqlName(), withCommas(table.state.info().rows));
        }
        if (table.position) {
            text += fmt::format("  Cone search: {0}/cone/{1}\n  Footprint: {0}/footprint/{1}\n", root, table.urlName());
        }
    }
    return {text};
}

} // namespace milliard::node
