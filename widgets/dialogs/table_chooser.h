#pragma once

#include "core/engine/engine.h"

#include <QDialog>

namespace milliard {

/// Asks which of a file's tables to open. It returns at once, and calls `choose` for each that is chosen.
void chooseTables(QWidget* parent, const QString& fileName, std::vector<Engine::Opened> tables,
                  std::function<void(const Engine::Opened&)> choose);

} // namespace milliard
