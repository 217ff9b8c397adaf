#include "core/formats/votable/xml.h"

#include "core/base/error.h"
#include "core/base/limits.h"

#include <QStringDecoder>

#include <expat.h>

#include <memory>

// Expat, because Qt's reader gathers an element's whole text in memory, and a binary table is one such text.
namespace milliard::votable {
namespace {

std::string_view localName(std::string_view name) {
    return name.substr(name.rfind(':') + 1);
}

/// For encodings of one byte a character, such as windows-1252.
int describeEncoding(void* /*unused*/, const XML_Char* name, XML_Encoding* encoding) {
    QStringDecoder decoder(name, QStringConverter::Flag::Stateless);
    for (int byte = 0; decoder.isValid() && byte < 256; ++byte) {
        const QString decoded = decoder(QByteArray(1, static_cast<char>(byte)));
        encoding->map[byte] =
            decoded.size() == 1 && decoded[0] != QChar::ReplacementCharacter ? decoded[0].unicode() : -1;
    }
    return decoder.isValid() ? XML_STATUS_OK : XML_STATUS_ERROR;
}

class Parser {
public:
    Parser(std::string_view name, XmlHandler& handler)
        : m_name(name), m_handler(handler), m_parser(XML_ParserCreate(nullptr), XML_ParserFree) {
        XML_Parser parser = m_parser.get();
        XML_SetUserData(parser, this);
        XML_SetElementHandler(parser, onBegin, onEnd);
        XML_SetCharacterDataHandler(parser, onText);
        XML_SetEntityDeclHandler(parser, onEntityDeclaration);
        XML_SetSkippedEntityHandler(parser, onUnknownEntity);
        XML_SetUnknownEncodingHandler(parser, describeEncoding, nullptr);
    }

    void feed(std::string_view piece, bool isLast) {
        if (XML_Parse(m_parser.get(), piece.data(), static_cast<int>(piece.size()), isLast) == XML_STATUS_OK) {
            return;
        }
        if (m_failure) {
            std::rethrow_exception(m_failure);
        }
        const XML_Error error = XML_GetErrorCode(m_parser.get());
        const bool isCut = error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN ||
                           error == XML_ERROR_PARTIAL_CHAR || error == XML_ERROR_UNCLOSED_CDATA_SECTION;
        throw located(isCut ? "the file is truncated"
                            : fmt::format("the XML is malformed: {}", XML_ErrorString(error)));
    }

private:
    Error located(std::string_view cause) const {
        return Error{fmt::format("{}, line {}: {}", m_name, XML_GetCurrentLineNumber(m_parser.get()), cause)};
    }

    /// No exception may pass through Expat, which is C.
    template <class Work>
    static void guarded(void* data, Work work) {
        Parser& self = *static_cast<Parser*>(data);
        if (self.m_failure) {
            return;
        }
        try {
            work(self);
            return;
        } catch (const Error& error) {
            self.m_failure = std::make_exception_ptr(self.located(error.what()));
        } catch (...) {
            self.m_failure = std::current_exception();
        }
        XML_StopParser(self.m_parser.get(), XML_FALSE);
    }

    static void onBegin(void* data, const XML_Char* name, const XML_Char** attributes) {
        guarded(data, [=](Parser& self) {
            if (++self.m_depth > limits::xmlDepth) {
                fail("elements are nested deeper than the limit of {}", limits::xmlDepth);
            }
            self.m_handler.begin(localName(name), Attributes(attributes));
        });
    }

    static void onEnd(void* data, const XML_Char* name) {
        guarded(data, [=](Parser& self) {
            --self.m_depth;
            self.m_handler.end(localName(name));
        });
    }

    static void onText(void* data, const XML_Char* text, int length) {
        guarded(data, [=](Parser& self) { self.m_handler.text({text, static_cast<std::size_t>(length)}); });
    }

    static void onEntityDeclaration(void* data, const XML_Char* name, int /*isParameter*/, const XML_Char* value,
                                    int /*length*/, const XML_Char* /*base*/, const XML_Char* /*system*/,
                                    const XML_Char* /*publicId*/, const XML_Char* /*notation*/) {
        if (value == nullptr) {
            guarded(data, [=](Parser&) { fail("the entity '{}' is external, and is never fetched", name); });
        }
    }

    static void onUnknownEntity(void* data, const XML_Char* name, int /*isParameter*/) {
        guarded(data, [=](Parser&) { fail("the entity '{}' is not defined in the file, and is never fetched", name); });
    }

    std::string_view m_name;
    XmlHandler& m_handler;
    std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> m_parser;
    int m_depth = 0;
    std::exception_ptr m_failure;
};

} // namespace

std::string_view Attributes::operator[](std::string_view name) const {
    for (const char** pair = m_pairs; *pair != nullptr; pair += 2) {
        if (localName(pair[0]) == name) {
            return pair[1];
        }
    }
    return {};
}

void parseXml(std::string_view xml, std::string_view name, XmlHandler& handler,
              const std::function<void(std::string_view)>& done) {
    constexpr std::size_t pieceBytes = std::size_t{1} << 20;
    // Some services send blank lines before the declaration.
    if (const std::size_t first = xml.find_first_not_of(" \t\r\n");
        first != std::string_view::npos && xml.substr(first).starts_with("<?xml")) {
        xml.remove_prefix(first);
    }
    Parser parser(name, handler);
    do {
        const std::string_view piece = xml.substr(0, pieceBytes);
        xml.remove_prefix(piece.size());
        parser.feed(piece, xml.empty());
        if (done) {
            done(piece);
        }
    } while (!xml.empty());
}

} // namespace milliard::votable
