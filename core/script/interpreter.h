#pragma once

#include "core/script/figure.h"
#include "core/script/stage.h"

namespace milliard::script {

/// What is left to do of a line, if anything.
struct Job {
    /// For the document's thread.
    using Sequel = std::function<void()>;
    /// Blocks, on any thread.
    using Work = std::function<Sequel(const Progress&)>;

    /// Such as "Sorting".
    std::string label;
    Work work;
    std::optional<Figure> figure;
};

/// Carries out a script's lines in turn. It belongs to the document's thread, and must outlive its jobs.
class Interpreter {
public:
    /// Lines that name no table or view mean these, and then the last that was named or made.
    explicit Interpreter(Stage& stage, TableId table = {}, ViewId view = {})
        : m_stage(stage), m_table(table), m_view(view) {}

    /// Does at once what reads no rows. The job must have ended before the next line starts. Throws Error.
    Job start(const std::string& text);

private:
    friend class Line;

    Stage& m_stage;
    TableId m_table;
    ViewId m_view;
    /// The ids that the names after `as` stand for.
    std::map<std::string, int> m_aliases;
};

/// Of a file as any editor saves it. Throws Error.
std::vector<std::string> linesOfScript(std::string_view bytes);

/// Says which version of the language it is in.
std::string scriptText(const Document& document);

} // namespace milliard::script
