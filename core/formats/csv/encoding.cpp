#include "core/formats/csv/encoding.h"

#include "core/table/cache_entry.h"

#include <QStringConverter>

namespace milliard::csv {

std::string encodingOf(std::string_view start, const std::string& chosen) {
    const auto known = chosen.empty()
                           ? QStringConverter::encodingForData(QByteArrayView(start)).value_or(QStringConverter::Utf8)
                           : QStringConverter::encodingForName(chosen.c_str());
    return known == QStringConverter::Utf8 ? "" : known ? QStringConverter::nameForEncoding(*known) : chosen;
}

Utf8Converter utf8Converter(const std::string& encoding, const std::string& name) {
    const auto decoder = std::make_shared<QStringDecoder>(encoding.c_str());
    const auto encoder = std::make_shared<QStringEncoder>(QStringConverter::Utf8);
    if (!decoder->isValid()) {
        fail("cannot read {}: there is no encoding named '{}'", name, encoding);
    }
    return [=](std::string_view piece) {
        const QByteArray converted = encoder->encode(QString(decoder->decode(QByteArrayView(piece))));
        if (decoder->hasError()) {
            fail("cannot read {}: the text is not {}", name, encoding);
        }
        return converted.toStdString();
    };
}

void toUtf8(std::string_view text, const std::string& encoding, const std::string& name,
            const std::function<void(std::string_view, double)>& consume) {
    constexpr std::size_t pieceBytes = std::size_t{1} << 20;
    const Utf8Converter convert = utf8Converter(encoding, name);
    for (std::size_t offset = 0; offset < text.size(); offset += pieceBytes) {
        consume(convert(text.substr(offset, pieceBytes)),
                static_cast<double>(offset) / static_cast<double>(text.size()));
    }
}

MappedFilePtr inUtf8(const MappedFilePtr& file, const std::string& chosen, const Progress& progress) {
    const std::string encoding = encodingOf(file->bytes(), chosen);
    if (encoding.empty()) {
        return file;
    }
    PendingEntry copy("text", file->bytes().size() / 2);

    toUtf8(file->bytes(), encoding, file->name(), [&](std::string_view piece, double done) {
        copy.file().append(piece);
        progress.report(done);
    });
    return copy.mapSoFar();
}

} // namespace milliard::csv
