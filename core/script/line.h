#pragma once

#include "core/document/typed.h"
#include "core/document/words.h"
#include "core/script/interpreter.h"

namespace milliard::script {

/// Raise it when a line would mean something else.
inline constexpr int languageVersion = 1;

/// A line that is being carried out: what its verb reads, and acts through. All of it throws Error.
class Line : public Words {
public:
    Line(Interpreter& interpreter, std::string text) : Words(std::move(text)), m_interpreter(interpreter) {}

    /// Reads `table T` or `view V`, if the line starts so.
    void readSubject();
    bool namesView() const { return m_namesView; }

    Stage& stage() const { return m_interpreter.m_stage; }
    Document& document() const { return stage().document; }
    const TableState& table() const;
    const ViewSettings& view() const;

    const TableState& readTable();
    /// On the line's table: checked, and not resolved.
    Expression readExpression(std::string_view what = "an expression") {
        return readTyped(table().scope(), next(what));
    }
    /// The exact name of a stored or virtual column.
    std::string readColumn();
    /// The name after `keyword`, if that comes next.
    std::string readOption(std::string_view keyword, std::string_view what) { return take(keyword) ? next(what) : ""; }
    /// Reads `force` if it comes next, and refuses a file that exists without it.
    void checkReplacing(const std::filesystem::path& file);

    /// For the history: `words` after the number of the line's table.
    std::string onTable(const std::string& words) const;

    // Each of these ends the line.
    void run(const Command& command);
    void later(std::string label, Job::Work work);
    void draw(Figure figure);

    /// Reads `as NAME`. The result runs a command that makes a table or a view, which then gets that name, and is what
    /// later lines mean.
    std::function<void(const Command&)> readAlias();

    Job takeJob() { return std::move(m_job); }

private:
    int readId(std::string_view what);

    Interpreter& m_interpreter;
    bool m_namesView = false;
    Job m_job;
};

struct Verb {
    std::string_view name;
    std::function<void(Line&)> perform;
};

std::vector<Verb> allVerbs();
// One for each file in verbs/.
std::vector<Verb> checkingVerbs();
std::vector<Verb> clumpVerbs();
std::vector<Verb> definingVerbs();
std::vector<Verb> editingVerbs();
std::vector<Verb> fileVerbs();
std::vector<Verb> learningVerbs();
std::vector<Verb> makingVerbs();
std::vector<Verb> queryingVerbs();
std::vector<Verb> rankingVerbs();
std::vector<Verb> reportingVerbs();
std::vector<Verb> sampVerbs();
std::vector<Verb> searchingVerbs();
std::vector<Verb> viewVerbs();

} // namespace milliard::script
