#include "core/formats/votable/cell_encoder.h"
#include "core/formats/votable/documents.h"
#include "core/formats/votable/votable.h"

#include <QXmlStreamWriter>

// Files get BINARY2, which keeps every digit and every null, at a third of the size of TABLEDATA.
namespace milliard::votable {
namespace {

void putInfo(QXmlStreamWriter& xml, const char* name, const std::string& value) {
    if (!value.empty()) {
        xml.writeEmptyElement("INFO");
        xml.writeAttribute("name", name);
        xml.writeAttribute("value", QString::fromStdString(value));
    }
}

/// All of the document but the rows, which go between the two parts.
std::pair<std::string, std::string> frameOf(const TableInfo& table, const std::vector<CellEncoder>& fields,
                                            const Layout& layout) {
    QString text;
    QXmlStreamWriter xml(&text);
    xml.setAutoFormatting(true);
    xml.setAutoFormattingIndent(1);
    xml.writeStartElement("VOTABLE");
    xml.writeAttribute("version", "1.4");
    xml.writeDefaultNamespace("http://www.ivoa.net/xml/VOTable/v1.3");
    xml.writeStartElement("RESOURCE");
    if (!layout.resourceType.empty()) {
        xml.writeAttribute("type", QString::fromStdString(layout.resourceType));
    }
    for (const HeaderEntry& entry : layout.before) {
        putInfo(xml, entry.key.c_str(), entry.value);
    }
    xml.writeStartElement("TABLE");
    if (!table.name.empty()) {
        xml.writeAttribute("name", QString::fromStdString(table.name));
    }
    xml.writeAttribute("nrows", QString::number(table.rows));
    if (!table.description.empty()) {
        xml.writeTextElement("DESCRIPTION", QString::fromStdString(table.description));
    }
    putInfo(xml, "source", table.origin.source);
    putInfo(xml, "selection", table.origin.selection);
    for (const CellEncoder& field : fields) {
        field.describe(xml);
    }
    const std::vector elements =
        layout.isText ? std::vector{"DATA", "TABLEDATA"} : std::vector{"DATA", "BINARY2", "STREAM"};
    for (const char* element : elements) {
        xml.writeStartElement(element);
    }
    if (!layout.isText) {
        xml.writeAttribute("encoding", "base64");
    }
    xml.writeCharacters("\n");
    const qsizetype split = text.size();
    for (std::size_t open = 0; open <= elements.size(); ++open) {
        xml.writeEndElement();
    }
    for (const HeaderEntry& entry : layout.after) {
        putInfo(xml, entry.key.c_str(), entry.value);
    }
    xml.writeEndDocument();
    return {R"(<?xml version="1.0" encoding="UTF-8"?>)" + text.first(split).toStdString(),
            text.sliced(split).toStdString()};
}

/// Writes the whole lines of `bytes`, or all of it, and keeps the rest.
void writeBase64(std::string& bytes, bool isLast, OutputFile& file) {
    constexpr std::size_t bytesPerLine = 57;
    constexpr std::size_t lettersPerLine = 76;
    const std::size_t count = isLast ? bytes.size() : bytes.size() / bytesPerLine * bytesPerLine;
    const QByteArray encoded = QByteArray::fromRawData(bytes.data(), static_cast<qsizetype>(count)).toBase64();
    const std::string_view letters(encoded.begin(), encoded.end());
    std::string lines;
    for (std::size_t start = 0; start < letters.size(); start += lettersPerLine) {
        lines.append(letters.substr(start, lettersPerLine)) += '\n';
    }
    file.append(lines);
    bytes.erase(0, count);
}

void appendBinaryRow(std::string& bytes, const std::vector<CellEncoder>& fields, std::span<const Chunk> chunks,
                     std::size_t row) {
    const std::size_t flags = bytes.size();
    bytes.append((fields.size() + 7) / 8, '\0');
    for (std::size_t index = 0; index < fields.size(); ++index) {
        if (fields[index].append(bytes, chunks, row)) {
            bytes[flags + index / 8] = static_cast<char>(bytes[flags + index / 8] | 0x80 >> index % 8);
        }
    }
}

void appendTextRow(std::string& xml, const std::vector<CellEncoder>& fields, std::span<const Chunk> chunks,
                   std::size_t row) {
    xml += "<TR>";
    for (const CellEncoder& field : fields) {
        field.appendElement(xml, chunks, row);
    }
    xml += "</TR>\n";
}

class VotableWriter : public Writer {
public:
    explicit VotableWriter(Layout layout) : m_layout(std::move(layout)) {}

    FormatInfo info() const override { return {"VOTable", {".vot", ".votable", ".xml"}}; }

    void write(const RowSource& rows, OutputFile& file, const Executor& /*executor*/,
               const Progress& progress) const override {
        writeDocument(rows, m_layout, file, progress);
    }

private:
    Layout m_layout;
};

} // namespace

void writeDocument(const RowSource& rows, const Layout& layout, OutputFile& file, const Progress& progress) {
    Survey survey = surveyColumns(rows, progress, DataType::UInt64);
    for (const auto& [place, whole] : layout.wholeColumns) {
        survey.columns[place] = whole;
    }
    const std::vector<CellEncoder> fields = CellEncoder::forTable(rows.info(), survey);
    const auto [before, after] = frameOf(rows.info(), fields, layout);
    file.append(before);
    std::string bytes;
    const auto flush = [&](bool isLast) {
        layout.isText ? file.append(std::exchange(bytes, {})) : writeBase64(bytes, isLast, file);
    };
    const auto consume = [&](std::size_t count, std::span<const Chunk> chunks) {
        for (std::size_t row = 0; row < count; ++row) {
            (layout.isText ? appendTextRow : appendBinaryRow)(bytes, fields, chunks, row);
            if (bytes.size() >= std::size_t{1} << 20) {
                flush(false);
            }
        }
    };
    readAllColumns(rows, consume, survey.remaining);
    flush(true);
    file.append(after);
}

std::shared_ptr<const Writer> makeWriter(Layout layout) {
    return std::make_shared<VotableWriter>(std::move(layout));
}

std::shared_ptr<const Writer> makeWriter() {
    return makeWriter(Layout());
}

} // namespace milliard::votable
