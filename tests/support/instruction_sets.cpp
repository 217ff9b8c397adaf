#include "tests/support/instruction_sets.h"

#include <QTest>
#include <hwy/targets.h>

namespace milliard::test {

void addInstructionSets() {
    QTest::addColumn<qint64>("instructionSet");
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        QTest::newRow(hwy::TargetName(target)) << qint64{target};
    }
}

void useInstructionSet() {
    QFETCH_GLOBAL(const qint64, instructionSet);
    hwy::SetSupportedTargetsForTest(instructionSet);
}

} // namespace milliard::test
