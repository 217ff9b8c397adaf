#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/formats/other_frames.h"
#include "core/formats/votable/documents.h"
#include "core/formats/votable/table_data.h"
#include "core/formats/votable/votable.h"

#include <fmt/format.h>

#include <map>
#include <set>

namespace milliard::votable {
namespace {

/// Part of the cache's keys: raise it when a file would be read differently.
constexpr int parserVersion = 3;

/// What a service says of its own reply.
class Status {
public:
    void note(std::string_view name, std::string_view value, std::string_view text) {
        const bool isStatus = equalIgnoringCase(name, "QUERY_STATUS");
        if (isStatus && equalIgnoringCase(value, "OVERFLOW")) {
            m_hasOverflowed = true;
        } else if ((isStatus && equalIgnoringCase(value, "ERROR")) || equalIgnoringCase(name, "Error")) {
            constexpr std::size_t longest = 500;
            const std::string_view message = trimmed(isStatus || trimmed(value).empty() ? text : value);
            m_hasFailed = m_hasFailed || isStatus || !message.empty();
            m_error = m_error.empty() ? message.substr(0, longest) : m_error;
        }
    }

    Verdict verdict() const { return {m_hasOverflowed, m_hasFailed ? std::optional(m_error) : std::nullopt}; }

    /// Throws the service's error if there are no rows, and else warns of it.
    void tell(const std::string& file, bool hasRows, CacheWriter& entry) const {
        const std::string error = fmt::format("the service reports an error{}{}", m_error.empty() ? "" : ": ", m_error);
        if (m_hasFailed && !hasRows) {
            fail("{} holds no rows, and {}", file, error);
        }
        if (m_hasFailed) {
            entry.addWarning("rows may be missing, since " + error);
        }
        if (m_hasOverflowed) {
            entry.addWarning("the result is truncated: the service had more rows than it sent (OVERFLOW)");
        }
    }

private:
    bool m_hasOverflowed = false;
    bool m_hasFailed = false;
    std::string m_error;
};

class Document : public XmlHandler {
public:
    /// Without an entry, rows are passed over.
    explicit Document(CacheWriter* entry) : m_entry(entry) {}

    const std::vector<TableInfo>& tables() const { return m_tables; }
    const Status& status() const { return m_status; }
    bool hasRows() const { return m_hasRows; }

    void begin(std::string_view element, const Attributes& attributes) override {
        if (m_path.empty() && element != "VOTABLE") {
            fail("it is {} and not a VOTable",
                 equalIgnoringCase(element, "html") ? "a web page" : fmt::format("XML of the kind <{}>", element));
        }
        const Element parent = m_path.empty() ? Element::Other : m_path.back();
        m_path.push_back(classify(element, parent));
        if (keepsText(m_path.back())) {
            m_text.clear();
        }
        switch (m_path.back()) {
        case Element::Table:
            return beginTable(attributes);
        case Element::System:
            return readSystem(attributes);
        case Element::Field:
            return beginField(attributes);
        case Element::Values:
            return readValues(attributes, parent);
        case Element::Cell:
            return checkCell(attributes);
        case Element::Info:
        case Element::Param:
            m_entryBeingRead = {std::string(attributes["name"].empty() ? attributes["ID"] : attributes["name"]),
                                std::string(attributes["value"])};
            return;
        case Element::Data:
            return beginData();
        case Element::Stream:
            return checkStream(attributes);
        case Element::Fits:
            fail("its rows are a FITS stream, and only TABLEDATA, BINARY and BINARY2 can be read");
        default:
            return;
        }
    }

    void text(std::string_view piece) override {
        if (m_path.back() == Element::Stream) {
            m_data->addBase64(piece, m_path.end()[-2] == Element::Binary2);
        } else if (keepsText(m_path.back())) {
            m_text += piece;
        }
        if (m_text.size() > limits::cellBytes) {
            fail("a cell or a description is longer than the limit of {} MiB", limits::cellBytes >> 20);
        }
    }

    void end(std::string_view /*element*/) override {
        const Element ended = m_path.back();
        m_path.pop_back();
        switch (ended) {
        case Element::Cell:
            return m_data->addCell(m_text);
        case Element::Row:
            return m_data->endRow();
        case Element::Stream:
            return m_data->endStream(m_path.back() == Element::Binary2);
        case Element::Description:
            (m_path.back() == Element::Field ? m_fields.back().info.description : m_table->description) =
                trimmed(m_text);
            return;
        case Element::Info:
        case Element::Param:
            return endEntry(ended);
        case Element::Table:
            return endTable();
        default:
            return;
        }
    }

private:
    /// An element is Other wherever it has no meaning to us, as is all inside annotations such as MIVOT's.
    enum class Element : std::uint8_t {
        Other,
        Resource,
        System,
        Table,
        Field,
        Values,
        Description,
        Info,
        Param,
        Data,
        TableData,
        Row,
        Cell,
        Binary,
        Binary2,
        Fits,
        Stream
    };

    static bool keepsText(Element element) {
        return element == Element::Cell || element == Element::Description || element == Element::Info;
    }

    Element classify(std::string_view name, Element parent) const {
        using enum Element;
        struct Rule {
            Element parent;
            std::string_view name;
            Element element;
        };
        static constexpr Rule rules[]{{Row, "TD", Cell},
                                      {TableData, "TR", Row},
                                      {Resource, "RESOURCE", Resource},
                                      {Resource, "DEFINITIONS", Resource},
                                      {Resource, "COOSYS", System},
                                      {Resource, "TABLE", Table},
                                      {Resource, "INFO", Info},
                                      {Resource, "PARAM", Param},
                                      {Table, "INFO", Info},
                                      {Table, "PARAM", Param},
                                      {Table, "FIELD", Field},
                                      {Table, "DESCRIPTION", Description},
                                      {Table, "DATA", Data},
                                      {Field, "VALUES", Values},
                                      {Param, "VALUES", Values},
                                      {Field, "DESCRIPTION", Description},
                                      {Data, "TABLEDATA", TableData},
                                      {Data, "BINARY", Binary},
                                      {Data, "BINARY2", Binary2},
                                      {Data, "FITS", Fits},
                                      {Data, "INFO", Info},
                                      {Binary, "STREAM", Stream},
                                      {Binary2, "STREAM", Stream}};
        const auto* rule = std::ranges::find_if(
            rules, [&](const Rule& known) { return known.parent == parent && known.name == name; });
        const Element element = m_path.empty() ? Resource : rule != std::end(rules) ? rule->element : Other;
        return element == Data && m_entry == nullptr ? Other : element;
    }

    void beginTable(const Attributes& attributes) {
        m_tableId = attributes["ID"];
        m_declaredRows = numberIn<std::int64_t>(trimmed(attributes["nrows"])).value_or(0);
        m_table = TableInfo{std::string(attributes["name"].empty() ? attributes["ID"] : attributes["name"])};
        const auto model = m_fieldsOfId.find(attributes["ref"]);
        m_fields = model != m_fieldsOfId.end() ? model->second : std::vector<votable::Field>();
    }

    void beginField(const Attributes& attributes) {
        if (m_data || m_fields.size() == limits::columns) {
            fail("a FIELD comes after the rows, or after the limit of {} columns", limits::columns);
        }
        m_fields.emplace_back(attributes);
    }

    void readSystem(const Attributes& attributes) {
        m_frameOfId[std::string(attributes["ID"])] = otherFrameNamed(attributes["system"], attributes["equinox"]);
    }

    /// Older documents have one COOSYS, which holds for their positions though no FIELD refers to it.
    void noteFrames() {
        bool isReferred = false;
        for (votable::Field& field : m_fields) {
            if (const auto frame = m_frameOfId.find(field.ref); !field.ref.empty() && frame != m_frameOfId.end()) {
                noteOwnFrame(field.info, frame->second);
                isReferred = true;
            }
        }
        if (!isReferred && m_frameOfId.size() == 1) {
            for (votable::Field& field : m_fields) {
                noteTableFrame(field.info, m_frameOfId.begin()->second);
            }
        }
    }

    /// It may only refer to an earlier one.
    void readValues(const Attributes& attributes, Element parent) {
        const auto model = m_nullOfId.find(attributes["ref"]);
        const std::string null(attributes["null"].empty() && model != m_nullOfId.end() ? model->second
                                                                                       : attributes["null"]);
        if (!attributes["ID"].empty()) {
            m_nullOfId[std::string(attributes["ID"])] = null;
        }
        if (parent == Element::Field) {
            m_fields.back().setNull(null);
        }
    }

    static void checkCell(const Attributes& attributes) {
        if (const std::string_view encoding = attributes["encoding"]; !encoding.empty() && encoding != "none") {
            fail("a cell is encoded as {}, and only plain cells can be read", shortened(encoding));
        }
    }

    void beginData() {
        if (!m_data) {
            noteFrames();
            m_data.emplace(m_fields, *m_entry);
        }
    }

    static void checkStream(const Attributes& attributes) {
        if (!attributes["href"].empty()) {
            fail("its rows are in an external stream, {}, which is never fetched", shortened(attributes["href"]));
        }
    }

    void endEntry(Element element) {
        m_entryBeingRead.comment = element == Element::Info ? trimmed(m_text) : "";
        // A table's own parameter may well be called "error".
        if (element == Element::Info || (!m_table && m_entryBeingRead.key == "Error")) {
            m_status.note(m_entryBeingRead.key, m_entryBeingRead.value, m_entryBeingRead.comment);
        }
        if (m_table) {
            m_table->header.push_back(m_entryBeingRead);
        }
    }

    void endTable() {
        if (!m_tableId.empty()) {
            m_fieldsOfId[m_tableId] = m_fields;
        }
        if (m_entry != nullptr) {
            // A table without DATA only describes one that is elsewhere.
            const std::int64_t declaredRows = m_data ? m_declaredRows : 0;
            beginData();
            m_hasRows = m_hasRows || m_data->hasRows();
            m_data->finish(*m_table, declaredRows);
            m_data.reset();
        } else {
            noteFrames();
            std::ranges::transform(m_fields, std::back_inserter(m_tables.emplace_back(*m_table).columns),
                                   &votable::Field::info);
        }
        m_table.reset();
    }

    CacheWriter* m_entry;
    std::vector<Element> m_path;
    std::string m_text;
    HeaderEntry m_entryBeingRead;
    Status m_status;

    std::optional<TableInfo> m_table;
    std::string m_tableId;
    std::int64_t m_declaredRows = 0;
    std::vector<votable::Field> m_fields;
    std::optional<votable::TableData> m_data;
    std::map<std::string, std::vector<votable::Field>, std::less<>> m_fieldsOfId;
    std::map<std::string, std::string, std::less<>> m_nullOfId;
    std::map<std::string, std::string> m_frameOfId;
    std::vector<TableInfo> m_tables;
    bool m_hasRows = false;
};

void importFile(const Input& input, const Progress& progress, CacheWriter& entry) {
    const std::pair parts = input.divide(progress);
    const MappedFilePtr file = input.contents(Input::Keep::No, parts.first);
    Document document(&entry);
    parseXml(file->bytes(), input.name(), document, [&](std::string_view piece) {
        file->release(piece);
        parts.second.report(static_cast<double>(piece.end() - file->bytes().begin()) /
                            static_cast<double>(file->bytes().size()));
    });
    document.status().tell(input.name(), document.hasRows(), entry);
}

/// Throws Error at the first element that our writer has nothing for.
class PlainnessCheck : public XmlHandler {
public:
    void begin(std::string_view element, const Attributes& /*attributes*/) override {
        static const std::set<std::string_view> always{"VOTABLE",   "RESOURCE", "TABLE", "FIELD",  "VALUES",  "DATA",
                                                       "TABLEDATA", "TR",       "TD",    "BINARY", "BINARY2", "STREAM"};
        m_isInTable |= element == "TABLE";
        if (!always.contains(element) && !(m_isInTable && (element == "DESCRIPTION" || element == "INFO"))) {
            fail("its {} element would be lost", element);
        }
    }

    void end(std::string_view element) override { m_isInTable &= element != "TABLE"; }
    void text(std::string_view /*piece*/) override {}

private:
    bool m_isInTable = false;
};

class VotableReader : public Reader {
public:
    FormatInfo info() const override { return {"VOTable", {".vot", ".votable", ".xml"}}; }

    /// Any XML, so that the error can say what it is instead.
    bool recognises(std::string_view start) const override {
        std::string letters = lowered(start.substr(0, 1024));
        // What is left of UTF-16 without these is ASCII.
        std::erase_if(letters, [](char byte) { return byte <= ' ' || byte > '~'; });
        const std::string_view tag = std::string_view(letters).substr(0, letters.find('>'));
        return tag.starts_with("<?xml") || tag.starts_with("<!") || tag.starts_with("<html") ||
               (tag.starts_with('<') && tag.find("votable") != std::string_view::npos);
    }

    void checkRewritable(const Input& input, const Progress& progress) const override {
        PlainnessCheck check;
        parseXml(input.contents(Input::Keep::No, progress)->bytes(), input.name(), check,
                 [&](std::string_view) { progress.throwIfCancelled(); });
    }

    std::vector<TableEntry> tables(const Input& input, const ReadContext& context) const override {
        const Digest key = input.file()->fingerprint().with("votable").with(parserVersion);
        return asEntries(
            importOnce(*input.file(), key, [&](CacheWriter& entry) { importFile(input, context.progress, entry); }));
    }
};

} // namespace

Table readOnce(const MappedFile& file, const std::string& name, const Progress& progress) {
    CacheWriter entry(Digest(), 0);
    Document document(&entry);
    parseXml(file.bytes(), name, document, [&](std::string_view piece) {
        file.release(piece);
        progress.throwIfCancelled();
    });
    std::vector<LoadedTable> tables = entry.useOnce();
    if (tables.empty()) {
        fail("{} holds no table", name);
    }
    makeNamesUnique(tables[0].table.info.columns);
    return std::move(tables[0].table);
}

std::vector<TableInfo> describeTables(std::string_view xml) {
    Document document(nullptr);
    parseXml(xml, "its VOTable", document);
    return document.tables();
}

Verdict verdictOf(std::string_view xml, std::string_view name, const Progress& progress) {
    Document document(nullptr);
    parseXml(xml, name, document, [&](std::string_view) { progress.throwIfCancelled(); });
    Verdict verdict = document.status().verdict();
    verdict.tables = document.tables().size();
    return verdict;
}

std::shared_ptr<const Reader> makeReader() {
    return std::make_shared<VotableReader>();
}

} // namespace milliard::votable
