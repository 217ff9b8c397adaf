#include "core/samp/xml_rpc.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/samp/limits.h"

#include <QRegularExpression>
#include <QXmlStreamReader>

namespace milliard::samp {
namespace {

void writeValue(QXmlStreamWriter& xml, const QVariant& value) {
    xml.writeStartElement("value");
    if (value.typeId() == QMetaType::QVariantList) {
        xml.writeStartElement("array");
        xml.writeStartElement("data");
        for (const QVariant& item : value.toList()) {
            writeValue(xml, item);
        }
        xml.writeEndElement();
    } else if (value.typeId() == QMetaType::QVariantMap) {
        xml.writeStartElement("struct");
        for (const auto& [name, member] : value.toMap().asKeyValueRange()) {
            xml.writeStartElement("member");
            xml.writeTextElement("name", name);
            writeValue(xml, member);
            xml.writeEndElement();
        }
    } else {
        xml.writeStartElement(value.typeId() == QMetaType::Int ? "int" : "string");
        xml.writeCharacters(value.toString());
    }
    xml.writeEndElement();
    xml.writeEndElement();
}

void writeParameters(QXmlStreamWriter& xml, const QVariantList& values) {
    xml.writeStartElement("params");
    for (const QVariant& value : values) {
        xml.writeStartElement("param");
        writeValue(xml, value);
        xml.writeEndElement();
    }
}

std::string documentOf(const char* root, const std::function<void(QXmlStreamWriter&)>& fill) {
    QString text;
    QXmlStreamWriter xml(&text);
    xml.writeStartDocument();
    xml.writeStartElement(root);
    fill(xml);
    xml.writeEndDocument();
    return text.toStdString();
}

class RpcReader {
public:
    RpcReader(std::string_view text, QStringView root)
        : m_xml(QByteArray::fromRawData(text.data(), static_cast<qsizetype>(text.size()))) {
        while (!m_xml.atEnd() && m_xml.readNext() != QXmlStreamReader::StartElement) {
            if (m_xml.isDTD()) {
                refuse("it has a DTD");
            }
        }
        require(root);
    }

    MethodCall call() {
        enter(u"methodName");
        MethodCall call{m_xml.readElementText().trimmed()};
        if (m_xml.readNextStartElement()) {
            call.arguments = parameters();
            leave();
        }
        return call;
    }

    MethodResult result() {
        MethodResult result;
        if (m_xml.readNextStartElement() && m_xml.name() == u"fault") {
            enter(u"value");
            const QString fault = value(0).toMap().value("faultString").toString().trimmed();
            result.fault = fault.isEmpty() ? "no reason is given" : fault;
            leave();
        } else {
            result.value = parameters().value(0);
        }
        leave();
        return result;
    }

    void finish() {
        while (!m_xml.atEnd()) {
            m_xml.readNext();
        }
        if (m_xml.hasError()) {
            refuse("");
        }
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const {
        fail("it is no XML-RPC: {}", m_xml.hasError() ? m_xml.errorString().toStdString() : cause);
    }

    void require(QStringView element) const {
        if (!m_xml.isStartElement() || m_xml.name() != element) {
            refuse(fmt::format("<{}> is missing in line {}", element.toString().toStdString(), m_xml.lineNumber()));
        }
    }

    void enter(QStringView element) {
        m_xml.readNextStartElement();
        require(element);
    }

    /// False at the end of the parent.
    bool enterNext(QStringView element) {
        if (m_xml.readNextStartElement()) {
            require(element);
        }
        return m_xml.isStartElement();
    }

    void leave() {
        if (m_xml.readNextStartElement()) {
            refuse(fmt::format("<{}> is out of place", shortened(m_xml.name().toString().toStdString())));
        }
    }

    QVariantList parameters() {
        require(u"params");
        QVariantList values;
        while (enterNext(u"param")) {
            enter(u"value");
            values << value(0);
            leave();
        }
        return values;
    }

    QVariant value(int depth) {
        if (depth > limits::xmlDepth) {
            fail("it is nested more than {} deep", limits::xmlDepth);
        }
        if (++m_values > limits::sampMessageValues) {
            fail("it holds more than {} values", withCommas(limits::sampMessageValues));
        }
        QString untyped;
        while (!m_xml.atEnd() && m_xml.readNext() != QXmlStreamReader::EndElement) {
            if (m_xml.isStartElement()) {
                QVariant typed = typedValue(depth);
                leave();
                return typed;
            }
            untyped += m_xml.isCharacters() ? m_xml.text() : QStringView();
        }
        return untyped;
    }

    QVariant typedValue(int depth) {
        constexpr int elementsPerLevel = 3;
        if (m_xml.name() == u"array") {
            QVariantList items;
            enter(u"data");
            while (enterNext(u"value")) {
                items << value(depth + elementsPerLevel);
            }
            leave();
            return items;
        }
        if (m_xml.name() == u"struct") {
            QVariantMap members;
            while (enterNext(u"member")) {
                enter(u"name");
                const QString name = m_xml.readElementText();
                enter(u"value");
                members[name] = value(depth + elementsPerLevel);
                leave();
            }
            return members;
        }
        return m_xml.readElementText();
    }

    QXmlStreamReader m_xml;
    std::size_t m_values = 0;
};

} // namespace

std::string xmlOf(const MethodCall& call) {
    return documentOf("methodCall", [&](QXmlStreamWriter& xml) {
        xml.writeTextElement("methodName", call.method);
        writeParameters(xml, call.arguments);
    });
}

std::string xmlOf(const MethodResult& result) {
    return documentOf("methodResponse", [&](QXmlStreamWriter& xml) {
        if (result.fault.isEmpty()) {
            writeParameters(xml, {result.value});
        } else {
            xml.writeStartElement("fault");
            writeValue(xml, QVariantMap{{"faultCode", 1}, {"faultString", result.fault}});
        }
    });
}

MethodCall readCall(std::string_view xml) {
    RpcReader reader(xml, u"methodCall");
    MethodCall call = reader.call();
    reader.finish();
    return call;
}

MethodResult readResult(std::string_view xml) {
    RpcReader reader(xml, u"methodResponse");
    MethodResult result = reader.result();
    reader.finish();
    return result;
}

QString inAscii(std::string_view text) {
    static const QRegularExpression accents(R"(\p{M})");
    static const QRegularExpression others("[^ -~]");
    return QString::fromUtf8(QByteArrayView(text))
        .replace(u'×', 'x')
        .normalized(QString::NormalizationForm_KD)
        .remove(accents)
        .replace(others, "?");
}

std::string asOneLine(const QVariant& text) {
    static const QRegularExpression controls(R"(\p{C})");
    constexpr qsizetype longest = 300;
    return text.toString().left(longest).replace(controls, " ").simplified().toStdString();
}

} // namespace milliard::samp
