#include "core/expr/frame.h"

#include "core/expr/read_ahead.h"
#include "core/expr/row_bits.h"

namespace milliard {

void Frame::moveTo(RowRange rows) {
    m_range = rows;
    ++m_visit;
    ReadAhead::ofThisThread() = {};
}

std::int64_t Frame::rowAt(std::size_t index) const {
    return m_parent != nullptr ? m_parent->rowAt(places()[index]) : m_range.rowAt(index);
}

Chunk Frame::evaluate(const Step& step) {
    Slot& slot = m_slots[step.key];
    if (step.constant) {
        if (slot.visit == 0 || slot.chunk.size < size()) {
            slot.chunk = repeatConstant(step, m_range.count, slot.buffer);
        }
        slot.visit = m_visit;
        return {slot.chunk.type, size(), slot.chunk.data, slot.chunk.nulls};
    }
    if (slot.visit != m_visit) {
        slot.chunk = compute(step, slot);
        slot.chunk.type = step.type;
        slot.visit = m_visit;
    }
    return slot.chunk;
}

Chunk Frame::compute(const Step& step, Slot& slot) {
    if (m_parent != nullptr && (step.column || m_parent->has(step))) {
        const Chunk all = m_parent->evaluate(step);
        const bool isDense = 16 * size() > all.size && step.shape.empty();
        return isDense && canPack(all) ? packWhereSet(all, m_chosen, slot.buffer)
                                       : slot.buffer.gather(all, places(), step.valuesPerRow());
    }
    if (step.column) {
        const Chunk values = m_table.columns[*step.column]->read(m_range, slot.buffer);
        if (m_range.picks == nullptr) {
            ReadAhead::ofThisThread().expectAfter(values);
        }
        return values;
    }
    if (!step.kernel) {
        // A step that neither reads nor computes stands for the rows' numbers.
        const std::span<std::int64_t> numbers = slot.buffer.values<std::int64_t>(size());
        for (std::size_t index = 0; index < numbers.size(); ++index) {
            numbers[index] = m_parent != nullptr ? rowAt(index) : m_range.rowAt(index);
        }
        return Chunk::of(numbers);
    }
    slot.inputs.clear();
    for (const StepPtr& input : step.inputs) {
        slot.inputs.push_back(evaluate(*input));
    }
    return step.kernel(slot.inputs, slot.buffer);
}

const std::vector<std::uint32_t>& Frame::places() const {
    if (m_places.empty()) {
        listSetBits(m_chosen, 0, m_places);
    }
    return m_places;
}

bool Frame::has(const Step& step) const {
    const auto slot = m_slots.find(step.key);
    return slot != m_slots.end() && slot->second.visit == m_visit;
}

Frame& Frame::subset(const Digest& key, const std::function<void(std::span<std::uint64_t>)>& choose) {
    std::unique_ptr<Frame>& subset = m_subsets[key];
    if (!subset) {
        subset = std::make_unique<Frame>(m_table);
        subset->m_parent = this;
    }
    if (subset->m_visit != m_visit) {
        subset->m_chosen.resize(wordsFor(size()));
        choose(subset->m_chosen);
        subset->m_chosenCount = countSetBits(subset->m_chosen);
        subset->m_places.clear();
        subset->m_range = m_range;
        subset->m_visit = m_visit;
    }
    return subset->size() == size() ? *this : *subset;
}

} // namespace milliard
