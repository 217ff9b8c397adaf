#pragma once

namespace milliard::test {

/// From initTestCase_data(): runs each test once for every instruction set that both the build and the machine have.
void addInstructionSets();

/// From init(): makes all kernels use the current one.
void useInstructionSet();

} // namespace milliard::test
