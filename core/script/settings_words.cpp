#include "core/script/settings_words.h"

#include "core/base/limits.h"
#include "core/document/typed.h"

namespace milliard::script {
namespace {

Expression readExpression(Words& words, const Scope& scope) {
    return readTyped(scope, words.next("an expression"));
}

} // namespace

ColumnLook readLook(Words& words, const Scope& scope) {
    ColumnLook look;
    for (std::size_t style = 0; style < ColumnLook::styleNames.size(); ++style) {
        if (words.take(ColumnLook::styleNames[style]) && style > 0) {
            look.style = static_cast<ColumnLook::Style>(style);
            look.digits = static_cast<int>(words.whole("a number of decimals", 0, look.mostDigits()));
        }
    }
    for (;;) {
        if (words.take("radians")) {
            look.isInRadians = true;
        } else if (words.take("error")) {
            look.error = readExpression(words, scope);
        } else if (words.take("upper-limit")) {
            look.upperLimit = readExpression(words, scope);
        } else {
            return look;
        }
    }
}

SheetSettings readSheet(Words& words, const Scope& scope) {
    SheetSettings sheet;
    for (;;) {
        if (words.take("first")) {
            sheet.first = words.list("a column");
        } else if (words.take("hide")) {
            sheet.hidden = words.list("a column");
        } else if (words.take("freeze")) {
            sheet.frozen = static_cast<int>(words.whole("a number of columns", 0, limits::columns));
        } else if (words.take("by")) {
            sheet.order = SortKey{readExpression(words, scope), words.take("descending")};
        } else if (words.take("selected")) {
            sheet.showsSelectedOnly = true;
        } else {
            return sheet;
        }
    }
}

} // namespace milliard::script
