#pragma once

#include <QTest>

#include <string>

template <>
inline char* QTest::toString(const std::string& text) {
    return qstrdup(text.c_str());
}

/// Compares as std::string, and shows both sides when they differ.
#define COMPARE_TEXT(actual, expected) QCOMPARE(std::string(actual), std::string(expected))

#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const auto whole = std::string(text);                                                                          \
        QVERIFY2(whole.find(part) != std::string::npos, whole.c_str());                                                \
    } while (false)
