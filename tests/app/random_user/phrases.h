#pragma once

#include "tests/app/random_user/dice.h"
#include "widgets/session/session.h"

namespace milliard::test {

/// What the random user types. It names only what the session has and files of the working folder, and need not make
/// sense: a refusal is an outcome too. The session must have a table.
class Phrases {
public:
    Phrases(const Session& session, Dice& dice) : m_session(session), m_dice(dice) {}

    QString expression() const;
    /// For the console.
    QString line() const;
    QString query() const;

private:
    /// Puts something for each placeholder, such as a column for $c.
    QString filled(QString pattern) const;
    QString wordFor(QChar placeholder) const;

    const Session& m_session;
    Dice& m_dice;
};

} // namespace milliard::test
