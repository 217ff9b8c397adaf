#include "core/script/interpreter.h"

#include "core/base/text.h"
#include "core/expr/spelling.h"
#include "core/script/line.h"

#include <QStringDecoder>
#include <QStringList>
#include <fmt/format.h>

namespace milliard::script {
namespace {

const Verb& findVerb(const std::string& name) {
    static const std::vector<Verb> verbs = allVerbs();
    const auto found = std::ranges::find(verbs, lowered(name), &Verb::name);
    if (found == verbs.end()) {
        std::vector<std::string> names(verbs.size());
        std::ranges::transform(verbs, names.begin(), &Verb::name);
        fail("there is no command '{}' (the nearest is '{}'); 'help scripts' lists them", shortened(name),
             nearestSpelling(name, names));
    }
    return *found;
}

} // namespace

std::vector<Verb> allVerbs() {
    std::vector<Verb> all;
    for (const auto& some :
         {checkingVerbs(), clumpVerbs(), definingVerbs(), editingVerbs(), fileVerbs(), learningVerbs(), makingVerbs(),
          queryingVerbs(), rankingVerbs(), reportingVerbs(), sampVerbs(), searchingVerbs(), viewVerbs()}) {
        all.insert(all.end(), some.begin(), some.end());
    }
    return all;
}

Job Interpreter::start(const std::string& text) {
    Line line(*this, text);
    line.readSubject();
    if (!line.atEnd()) {
        findVerb(line.next("a command")).perform(line);
    }
    return line.takeJob();
}

std::vector<std::string> linesOfScript(std::string_view bytes) {
    const QByteArrayView view(bytes);
    QStringDecoder decoder(QStringConverter::encodingForData(view).value_or(QStringConverter::Utf8));
    QString text = decoder(view);
    if (decoder.hasError() || text.contains(QChar())) {
        fail("a script must be text in UTF-8");
    }
    std::vector<std::string> lines;
    for (const QString& line : text.replace("\r\n", "\n").replace('\r', '\n').split('\n')) {
        lines.push_back(line.trimmed().toStdString());
    }
    return lines;
}

std::string scriptText(const Document& document) {
    return fmt::format("# A Milliard script. Replay it with: milliard run FILE\nversion {}\n{}\n", languageVersion,
                       fmt::join(document.script(), "\n"));
}

} // namespace milliard::script
