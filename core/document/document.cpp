#include "core/document/document.h"

namespace milliard {
namespace {

bool haveSameContent(const Workspace& a, const Workspace& b) {
    return a.tables == b.tables && a.views == b.views;
}

} // namespace

Workspace Document::applied(const Command& command) const {
    Workspace workspace = recorded();
    workspace.lastId = m_lastId;
    command.apply(workspace);
    return workspace;
}

void Document::show(Workspace workspace) {
    m_shown = std::move(workspace);
    m_isProvisional = m_shown.tables != recorded().tables;
    m_listener();
}

void Document::run(const Command& command) {
    Workspace result = applied(command);
    m_lastId = result.lastId;
    if (!haveSameContent(result, recorded())) {
        m_steps.resize(m_done++);
        m_steps.push_back({command.label, command.script, result});
    }
    show(std::move(result));
}

void Document::preview(const Command& command) {
    show(applied(command));
}

void Document::dropPreview() {
    show(recorded());
}

void Document::undo() {
    m_done -= m_done > 0 ? 1 : 0;
    show(recorded());
}

void Document::redo() {
    m_done += m_done < m_steps.size() ? 1 : 0;
    show(recorded());
}

std::vector<std::string> Document::script() const {
    std::vector<std::string> lines(m_done);
    std::ranges::transform(std::span(m_steps).first(m_done), lines.begin(), &Step::script);
    return lines;
}

} // namespace milliard
