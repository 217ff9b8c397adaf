#pragma once

#include <QVariant>

#include <string>

// As much of XML-RPC as SAMP uses: a value is a QString, a QVariantList or a QVariantMap. Numbers are read as text.
namespace milliard::samp {

struct MethodCall {
    QString method;
    QVariantList arguments;
};

struct MethodResult {
    QVariant value;
    /// Empty unless the call has failed.
    QString fault;
};

std::string xmlOf(const MethodCall& call);
std::string xmlOf(const MethodResult& result);

// These throw Error.
MethodCall readCall(std::string_view xml);
MethodResult readResult(std::string_view xml);

/// SAMP's strings are ASCII, and JSAMP refuses a whole message for one other letter.
QString inAscii(std::string_view text);
/// Another program's words, made fit for a message or a menu.
std::string asOneLine(const QVariant& text);

} // namespace milliard::samp
